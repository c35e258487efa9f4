// Works out the supercell and its cells from the box alone, so that a restart finds the same ones.

@group(0) @binding(0) var<uniform> sizes: Layout;
@group(0) @binding(1) var<storage, read> strain: Strain;
@group(0) @binding(2) var<storage, read_write> grid: Grid;
@group(0) @binding(3) var<storage, read_write> flags: Flags;

@compute @workgroup_size(1)
fn fit() {
    let scale = exp(vec3f(strain.total) * STRAIN_UNIT);
    let edges = mat3x3f(scale * sizes.edges[0], scale * sizes.edges[1], scale * sizes.edges[2]);
    let normals = mat3x3f(cross(edges[1], edges[2]), cross(edges[2], edges[0]), cross(edges[0], edges[1]));
    let volume = dot(edges[0], normals[0]);
    // In reaches, with a margin for the rounding in `cell_at`.
    let widths = abs(volume) / (1.002 * sizes.reach * vec3f(length(normals[0]), length(normals[1]), length(normals[2])));
    let doublings = vec3u(widths < vec3f(2.0)) + vec3u(widths < vec3f(1.0)) + vec3u(widths < vec3f(0.5));
    let repeats = vec3f(vec3u(1u) << doublings);
    let copies = 1u << (doublings.x + doublings.y + doublings.z);
    if any(widths < vec3f(0.25)) || any(abs(strain.total) > vec3i(1 << 30u)) {
        atomicStore(&flags.is_box_lost, 1u);
    }
    atomicMax(&flags.most_entries, min(sizes.atoms, 0xffffffffu / copies) * copies);

    // Cells are half a reach wide, unless that would make more of them than atoms.
    var cells = clamp(vec3u(2.0 * widths * repeats), vec3u(1u), vec3u(1023u));
    let entries = min(sizes.atoms, sizes.slots / copies) * copies;
    while cells.x * cells.y * cells.z > max(entries, FEWEST_CELLS) {
        cells = select(cells, cells * 7u / 8u, cells == vec3u(max(cells.x, max(cells.y, cells.z))));
    }

    grid.to_length = edges * (1.0 / WHOLE_EDGE);
    grid.to_place = transpose(normals) * (WHOLE_EDGE / volume);
    grid.wide_to_length = mat3x3f(repeats.x * edges[0], repeats.y * edges[1], repeats.z * edges[2]) * (1.0 / WHOLE_EDGE);
    // Until the host has made room, there are no copies.
    let has_room = sizes.atoms <= sizes.slots / copies;
    grid.doublings = select(vec3u(), doublings, has_room);
    grid.entries = select(sizes.atoms, entries, has_room);
    grid.cells = cells;
    grid.volume = sizes.volume * scale.x * scale.y * scale.z;
}
