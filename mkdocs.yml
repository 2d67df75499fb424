# `mkdocs serve` shows the manual in a browser. `mkdocs build --strict` fails on any broken link.
site_name: everyway
site_description: In how many ways can this puzzle be solved, and what are they?
use_directory_urls: false  # so that the site can also be read from a folder, without a server

theme:
  name: mkdocs
  highlightjs: false  # it would be loaded from another host

hooks:
  - docs/repository_links.py
exclude_docs: |
  *.py
  __pycache__/

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Home: index.md
  - Getting started:
      - getting-started/first-count.md
      - getting-started/toy.md
      - getting-started/model.md
      - getting-started/game.md
  - How-to:
      - how-to/install.md
      - how-to/editor.md
      - how-to/design.md
      - how-to/isomorphism.md
      - how-to/pictures.md
      - how-to/making.md
      - how-to/long-runs.md
      - how-to/checking.md
      - how-to/or-tools.md
      - how-to/minizinc.md
  - Reference:
      - reference/commands.md
      - reference/json.md
      - reference/files.md
      - reference/shapes.md
      - reference/other-formats.md
      - reference/games.md
      - reference/solids.md
      - reference/api.md
      - reference/modelling.md
      - reference/limits.md
      - glossary.md
  - Explanation:
      - explanation/models.md
      - explanation/back-ends.md
      - explanation/auto.md
      - explanation/symmetry.md
      - explanation/games.md
      - explanation/certificates.md
      - explanation/speed.md
      - internals.md
