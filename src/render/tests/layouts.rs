use crate::gpu::layout::assert_layout;
use crate::render::develop::{self, Development};
use crate::render::palette::{LensUniform, Paint, Palette};
use crate::render::pyramid::{Pyramid, PyramidLevel};
use crate::render::splatter;
use crate::render::sprites::{self, Raster};
use crate::render::subject::Attributes;
use crate::render::tiles::Tile;
use crate::render::trails::Stroke;

#[test]
fn host_structs_match_the_shaders() {
    let ([_, light, ..], [_, trails, _], [.., develop]) = (
        splatter::shaders(Default::default(), crate::gpu::AdapterClass::Discrete),
        sprites::shaders(Default::default()),
        develop::shaders(false),
    );
    assert_layout!(
        light,
        LensUniform {
            right,
            convergence,
            up,
            scale,
            toward,
            dot_size,
            center,
            angular_scale,
            tilt,
            parallax,
            reach,
            is_even
        }
    );
    assert_layout!(
        light,
        Palette {
            ramp,
            centers,
            drifts,
            color_by,
            shown,
            high_speed,
            traced_light,
            opacity,
            inner_radius,
            outer_radius
        }
    );
    assert_layout!(
        light,
        Paint {
            inner_color,
            light,
            outer_color,
            dust,
            mass,
            smoothing,
            star_chance,
            star_light,
            knot_chance,
            knot_light,
            knot_size,
            relative_mass,
            streak,
            slide,
            nature,
            cloud_chance
        }
    );
    assert_layout!(light, Attributes { weight, tags });
    assert_layout!(light, PyramidLevel { origin, size, start, to_quanta, from_quanta });
    assert_layout!(light, Pyramid { levels, picture, top });
    assert_layout!(trails, Raster { picture, origin, texture, radius, marker_light, trail_light, strokes });
    assert_layout!(trails, Stroke { start, member, end, strength });
    assert_layout!(develop, Tile { picture, origin, size, supersample, stride });
    assert_layout!(
        develop,
        Development {
            encoding,
            map_quantity,
            bloom,
            lift,
            white,
            saturation,
            low,
            high,
            faintest,
            glow_level,
            paling,
            paling_from,
            field,
            is_round,
            eye
        }
    );
}
