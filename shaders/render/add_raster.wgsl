// Adds the sprites and trails, which were drawn into a texture, to the tile's light.

@group(0) @binding(0) var<uniform> tile: Tile;
@group(0) @binding(1) var drawn: texture_2d<f32>;
@group(0) @binding(2) var<storage, read_write> light: array<vec4f>;

@compute @workgroup_size(16, 8)
fn add_raster(@builtin(global_invocation_id) id: vec3u) {
    let size = tile.size * tile.supersample;
    if all(id.xy < size) {
        // A half-float sum can overflow to infinity.
        light[id.y * size.x + id.x] += min(textureLoad(drawn, id.xy, 0), vec4f(6e4));
    }
}
