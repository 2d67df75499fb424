"""Writes the pieces as an STL file, each as a closed solid, side by side on the plane z = 0."""

import math
from collections.abc import Iterator, Sequence

from everyway.families.packing.spec import Spec
from everyway.output.making.parts import Sizes, in_rows, pieces_to_make, solid

Triangle = Sequence[Sequence[float]]


def write(spec: Spec, sizes: Sizes) -> str:
    """Returns the file. It has one `solid` block, because some programs read only the first."""
    meshes, boxes = [], []
    for piece, copies in pieces_to_make(spec):
        body = solid(spec.grid, piece, sizes)
        left, near, bottom, right, far, _ = body.bounding_box()
        mesh = body.translate((-left, -near, -bottom)).to_mesh64()
        meshes += [mesh.vert_properties[mesh.tri_verts].tolist()] * copies
        boxes += [(right - left, far - near)] * copies
    placed = zip(meshes, in_rows(boxes, sizes.spacing), strict=True)
    lines = (line for mesh, at in placed for triangle in mesh for line in _facet(triangle, *at))
    return f"solid pieces\n{''.join(lines)}endsolid pieces\n"


def _facet(triangle: Triangle, right: float, back: float) -> Iterator[str]:
    """Yields the lines for one triangle, moved to the right and to the back by these distances."""
    first, *others = triangle
    u, v = ([b - a for a, b in zip(first, corner, strict=True)] for corner in others)
    normal = [u[n - 2] * v[n - 1] - u[n - 1] * v[n - 2] for n in range(3)]  # the cross product
    x, y, z = (part / (math.hypot(*normal) or 1) for part in normal)
    yield f"facet normal {x:z.6f} {y:z.6f} {z:z.6f}\n outer loop\n"
    for x, y, z in triangle:
        yield f"  vertex {x + right:z.6f} {y + back:z.6f} {z:z.6f}\n"
    yield " endloop\nendfacet\n"
