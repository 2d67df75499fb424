"""An MkDocs hook that makes links to the rest of the repository work on the site.

The manual links to source files, models and the changelog by relative paths, such as
`../CHANGELOG.md`. Those work in the repository, but MkDocs publishes only the folder `docs`. This
hook adds a page under `repository/` for each such file, and points the links at that page. A link
to a missing file is left as it is, so MkDocs reports it like any other broken link.
"""

import posixpath
import re
from pathlib import Path

from mkdocs.structure.files import File, InclusionLevel

DOCS = Path(__file__).resolve().parent
ROOT = DOCS.parent

# The path in a Markdown link, without the anchor that may follow it.
LINK_PATH = re.compile(r"(?<=\]\()[^)#\s]+")


def on_files(files, config):
    """Rewrites the links of every page, and adds a page for each outside file that they name."""
    pending = [Path(page.abs_src_path).resolve() for page in files.documentation_pages()]
    while pending:
        path = pending.pop()
        markdown, targets = with_site_links(path)
        if page := files.get_file_from_path(site_path(path)):
            page.content_string = markdown
        else:
            hidden = InclusionLevel.NOT_IN_NAV
            page = File.generated(config, site_path(path), content=markdown, inclusion=hidden)
            files.append(page)
        pending += [target for target in targets if site_path(target) not in files.src_uris]
    return files


def site_path(path):
    """Returns where a file of the repository stands on the site."""
    if path.is_relative_to(DOCS):
        return path.relative_to(DOCS).as_posix()
    return f"repository/{path.relative_to(ROOT).as_posix().removesuffix('.md')}.md"


def with_site_links(path):
    """Returns the Markdown that shows a file on the site, and the outside files that it links to.

    A source file is shown as one block of code, and a folder as the list of its files.
    """
    if path.suffix != ".md":
        if path.is_dir():
            text = "\n".join(sorted(child.name for child in path.iterdir()))
        else:
            text = path.read_text(encoding="utf-8")
        return f"# `{path.relative_to(ROOT).as_posix()}`\n\n````\n{text}\n````\n", []

    outside = []

    def site_link(match):
        target = (path.parent / match[0]).resolve()
        if not (target.exists() and target.is_relative_to(ROOT)):
            return match[0]
        if not target.is_relative_to(DOCS):
            outside.append(target)
        return posixpath.relpath(site_path(target), posixpath.dirname(site_path(path)) or ".")

    return LINK_PATH.sub(site_link, path.read_text(encoding="utf-8")), outside
