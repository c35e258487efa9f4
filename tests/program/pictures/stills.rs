use super::{Picture, studio};

#[test]
fn a_png_opens_and_gives_the_same_picture_again() {
    let sandbox = studio();
    sandbox.succeeds("render two.toml --seed 7 --at 33Myr --follow B --exposure 0.5 --size 161x91 --out first.png");
    std::fs::remove_file(sandbox.path("two.toml")).unwrap();
    assert!(sandbox.succeeds("render first.png --size 161x91 --out again.png").stdout.contains("33 Myr"));
    let first = Picture::read(&sandbox, "first.png");
    assert!(first.size == [161, 91] && first.mean() > 0.01);
    assert!(first == Picture::read(&sandbox, "again.png"));
    assert!(sandbox.fails(2, "render first.png --out first.png").contains("input"));
}

#[test]
fn a_png_without_a_scene_says_so() {
    let sandbox = studio();
    let mut bytes = Vec::new();
    png::Encoder::new(&mut bytes, 1, 1).write_header().unwrap().write_image_data(&[0]).unwrap();
    sandbox.write("holiday.png", &bytes);
    assert!(sandbox.fails(2, "render holiday.png --out x.png").contains("no scene"));
    sandbox.write("cut.png", &bytes[..20]);
    assert!(sandbox.fails(2, "render cut.png --out x.png").contains("damaged"));
}

#[test]
fn deep_supersampled_and_very_wide_pictures_show_the_same() {
    let sandbox = studio();
    sandbox.succeeds("render two.toml --size 160x90 --out plain.png");
    sandbox.succeeds("render two.toml --size 160x90 --bits 16 --supersample 3 --out deep.png");
    let [plain, deep] = ["plain.png", "deep.png"].map(|name| Picture::read(&sandbox, name));
    assert_eq!((plain.bits, deep.bits), (8, 16));
    assert!(deep.mean_difference(&plain.levels) < 0.15 * plain.mean());
    assert!(deep.levels.iter().any(|level| (level * 255.0).fract() > 0.2));

    sandbox.succeeds("render two.toml --size 16384x8 --width 40 --follow A --out strip.png");
    let strip = Picture::read(&sandbox, "strip.png");
    assert!(strip.size == [16_384, 8] && strip.mean() > 0.05);
}

#[test]
fn an_exr_holds_linear_light() {
    let sandbox = studio();
    let [dim, bright] = [0, 2].map(|stops| {
        sandbox.succeeds(&format!("render two.toml --size 80x45 --exposure {stops} --out light.exr"));
        let image = exr::prelude::read_first_flat_layer_from_file(sandbox.path("light.exr")).unwrap();
        image.layer_data.channel_data.list.iter().flat_map(|channel| channel.sample_data.values_as_f32()).sum::<f32>()
    });
    assert!((bright / dim - 4.0).abs() < 0.02, "{dim} {bright}");
}

#[test]
fn few_bodies_have_trails_and_names() {
    let sandbox = studio();
    let mean = |flags: &str| {
        sandbox.succeeds(&format!("render figure-eight --at 1 --size 320x180 --out orbit.png {flags}"));
        Picture::read(&sandbox, "orbit.png").mean()
    };
    let bare = mean("--no-text --set look.trails=0");
    assert!(bare > 0.0 && mean("--no-text --set look.trails=1") > 1.1 * bare);
    assert!(mean("--set look.trails=0 --set look.names=true --set body.1.name=Alpha") > bare);
}

#[test]
fn a_comparison_is_pictured_side_by_side() {
    let sandbox = studio();
    sandbox.write("both.toml", format!("{}[compare]\nset = {{ look.exposure = -3 }}\n", super::GALAXIES));
    sandbox.succeeds("render both.toml --size 320x120 --out both.png");
    let picture = Picture::read(&sandbox, "both.png");
    let half = |side: usize| picture.levels.chunks(3 * 160).skip(80 + side).step_by(2).flatten().sum::<f64>();
    assert!(half(1) > 0.0 && half(0) > 2.0 * half(1));
    assert!(picture.levels[..3 * 320 * 20].iter().any(|level| *level > 0.5), "each has its name above it");
}
