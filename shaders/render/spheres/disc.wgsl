// Where a sphere is in a tile.

@group(0) @binding(1) var<uniform> scene: Spheres;
@group(0) @binding(2) var<uniform> tile: Tile;
@group(0) @binding(3) var<storage, read> spheres: array<Sphere>;

struct Disc {
    // In samples of the whole picture, so that tiles agree. A radius of zero is not seen.
    center: vec2f,
    radius: f32,
    // How near its centre is, and how much nearer its front, in camera widths.
    height: f32,
    bulge: f32,
}

fn disc_of(index: u32) -> Disc {
    let seen = see(spheres[index].center);
    if !seen.is_visible || spheres[index].color == 0u {
        return Disc();
    }
    let picture = vec2f(tile.picture * tile.supersample);
    let bulge = select(scene.radius, scene.bead_radius, index >= scene.atoms) * lens.scale;
    // Any smaller, and it could fall between the samples.
    let radius = max(bulge / seen.footprint * picture.x, 0.71);
    return Disc(seen.place * picture.x + 0.5 * picture, radius, seen.height, bulge);
}

// From the disc's centre to a sample of the tile, in radii.
fn offset_in(disc: Disc, sample: vec2u) -> vec2f {
    return (vec2f(tile.origin * tile.supersample + sample) + 0.5 - disc.center) / disc.radius;
}
