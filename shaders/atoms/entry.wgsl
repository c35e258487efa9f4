// An entry is one copy of one atom: `row + copy × atoms`. This finds where it was anchored.

@group(0) @binding(0) var<uniform> sizes: Layout;
@group(0) @binding(1) var<uniform> grid: Grid;
@group(0) @binding(2) var<storage, read> places: array<vec4u>;
@group(0) @binding(3) var<storage, read> anchors: array<vec4u>;
@group(0) @binding(4) var<storage, read> images: array<vec4i>;

// Its place in the supercell, and the weighted sum of its laps.
fn anchor_of(entry: u32) -> vec4u {
    let row = entry % sizes.atoms;
    let anchor = anchors[row].xyz;
    let image = images[row].xyz - crossings(places[row].xyz, anchor);
    let place = widened(anchor, image, entry / sizes.atoms, grid.doublings);
    return vec4u(place, dot(bitcast<vec3u>(image), sizes.lap_weights));
}

fn cell_of(anchor: vec4u) -> u32 {
    return cell_number(cell_at(anchor.xyz, grid.cells), grid.cells);
}
