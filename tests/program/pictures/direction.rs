//! What keyframes, traces and words do to a film.

use super::{Picture, studio};
use crate::support::Sandbox;

const CLUSTERS: &str = r#"
version = 1
bodies = 600
simulation = { softening = 0.05, dt = 0.01 }
sphere = [
    { name = "West", model = "plummer", mass = 0.5, scale_radius = 0.3, position = [-2, 0, 0] },
    { name = "East", model = "plummer", mass = 0.5, scale_radius = 0.3, position = [2, 0, 0] },
]
camera = { view = "z", width = 12 }
look = { style = "points", trails = 0.2 }
[film]
fps = 4
size = [96, 54]
clock = false
scale_bar = false
"#;

fn with_film(rest: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", format!("{CLUSTERS}{rest}"));
    sandbox
}

/// The sum of one channel over the left and the right half.
fn halves(picture: &Picture, channel: usize) -> [f64; 2] {
    let mut sums = [0.0; 2];
    picture.levels.chunks(3).enumerate().for_each(|(at, pixel)| sums[2 * at / picture.size[0] % 2] += pixel[channel]);
    sums
}

#[test]
fn a_film_that_runs_back_through_a_throw_repeats_its_frames_exactly() {
    let sandbox = with_film(
        "keyframes = [{ second = 2, time = 2, easing = 'linear' }, { second = 4, time = 0, easing = 'linear' }]
        [[event]]
        time = 0.6
        throw = { mass = 0.5, position = [0, 1, 0] }",
    );
    sandbox.succeeds("render a.toml --out f_##.png");
    let frame = |number: u32| Picture::read(&sandbox, &format!("f_{number:02}.png"));
    assert!((1..8).all(|number| frame(number) == frame(16 - number) && frame(number) != frame(number + 1)));
    sandbox.succeeds("render a.toml --frames 13..14 --out part.png");
    assert!(Picture::read(&sandbox, "part_0013.png") == frame(13));
    sandbox.succeeds("render a.toml --at 1.5 --until 0.5 --seconds 1 --out back_##.png");
    assert!(Picture::read(&sandbox, "back_01.png") == frame(5));
}

#[test]
fn a_keyed_look_fades_a_galaxy_and_a_frame_can_be_had_alone() {
    let sandbox = with_film(
        "keyframes = [{ second = 1, time = 0, visibility = { East = 0 }, look = { size = 2 } }]\nseconds = 4",
    );
    let said = sandbox.succeeds("render a.toml --out f_##.png").stderr;
    assert!(said.contains("ends frozen: nothing moves after 1 s"), "{said}");
    let east = [0, 2, 4]
        .map(|number| halves(&Picture::read(&sandbox, &format!("f_0{number}.png")), 1))
        .map(|[west, east]| east / west);
    assert!(east[0] > 0.8 && east[1] < 0.8 * east[0] && east[2] < 0.4 * east[1], "{east:?}");

    sandbox.succeeds("render a.toml --second 0.5 --dpi 300 --out poster.png");
    sandbox.succeeds("render poster.png --out again.png");
    assert!(
        ["poster.png", "again.png"]
            .iter()
            .all(|name| Picture::read(&sandbox, name) == Picture::read(&sandbox, "f_02.png"))
    );
    let reader = png::Decoder::new(std::io::Cursor::new(sandbox.read("poster.png"))).read_info().unwrap();
    assert_eq!(reader.info().pixel_dims.map(|dots| (dots.xppu, dots.unit)), Some((11_811, png::Unit::Meter)));
}

#[test]
fn a_camera_that_loses_the_bodies_is_told_of() {
    let sandbox =
        with_film("keyframes = [{ second = 1, center = [99, 0, 0], easing = 'cut' }]\nseconds = 2\nuntil = 0.1");
    let said = sandbox.succeeds("render a.toml --out f.gif").stderr;
    assert!(said.contains("out of frame at 1 s"), "{said}");
}

#[test]
fn a_trace_marks_the_same_stars_before_its_moment_with_any_count() {
    let sandbox = with_film(
        "seconds = 1
        until = 0.5
        trace = { time = 0.4, from = 0.25, aspect = 1, outline = [[0.5, 0], [1, 0], [1, 1], [0.5, 1]], camera = { view = 'z', width = 12 } }",
    );
    for bodies in [600, 2000] {
        sandbox.succeeds(&format!("render a.toml --bodies {bodies} --frames 0..2 --out f_##.png"));
        let redness = |name| {
            let [red, blue] = [0, 2].map(|channel| halves(&Picture::read(&sandbox, name), channel));
            [red[0] / blue[0], red[1] / blue[1]]
        };
        let (before, marked) = (redness("f_00.png"), redness("f_01.png"));
        assert!((before[1] / before[0] - 1.0).abs() < 0.1 && marked[1] > 1.5 * marked[0], "{before:?}, {marked:?}");
    }
}

#[test]
fn words_and_a_logo_go_where_they_are_put_and_captions_become_subtitles() {
    let sandbox = with_film(
        "seconds = 4
        until = 0
        captions = [{ from = 0, to = 4, text = 'Here', place = [0.25, 0.2], size = 5 }]
        logo = { path = 'logo.png', place = [0.75, 0.8], size = 10 }",
    );
    let mut file = Vec::new();
    let mut logo = png::Encoder::new(&mut file, 2, 1);
    logo.set_color(png::ColorType::Rgba);
    logo.write_header().unwrap().write_image_data(&[255, 0, 0, 255, 0, 255, 0, 0]).unwrap();
    sandbox.write("logo.png", file);
    sandbox.succeeds("render a.toml --second 2 --size 1000x600 --hide all --out marked.png");
    let picture = Picture::read(&sandbox, "marked.png");
    let middle_of = |is_in: fn(&[f64]) -> bool| {
        let places =
            Vec::from_iter(picture.levels.chunks(3).enumerate().filter(|(_, pixel)| is_in(pixel)).map(|(at, _)| at));
        [places.iter().map(|at| at % 1000).sum::<usize>(), places.iter().map(|at| at / 1000).sum()]
            .map(|sum| sum / places.len())
    };
    let [words, logo] = [middle_of(|pixel| pixel[1] > 0.5), middle_of(|pixel| pixel == [1.0, 0.0, 0.0])];
    assert!(words[0].abs_diff(250) < 5 && words[1].abs_diff(120) < 5, "{words:?}");
    assert_eq!(logo, [719, 479], "only its left half is opaque");

    sandbox.succeeds("render a.toml --second 2 --hide all --no-text --subtitles a.srt --out clean.png");
    assert_eq!(Picture::read(&sandbox, "clean.png").mean(), 0.0);
    assert_eq!(sandbox.read("a.srt"), b"1\n00:00:00,000 --> 00:00:04,000\nHere\n\n");
    assert!(sandbox.fails(2, "render a.toml --out logo.png").contains("logo.png"));
}

#[test]
#[ignore = "needs ffmpeg and ffprobe"]
fn a_sound_is_laid_under_the_film_and_lasts_as_long() {
    let sandbox = studio();
    sandbox.tool("ffmpeg -v error -f lavfi -i sine=d=0.7 tone.wav");
    for (name, codec) in [("a.mp4", "aac"), ("a.mov", "pcm_s24le")] {
        sandbox.succeeds(&format!(
            "render two.toml --size 128x64 --set camera.projection=equirectangular --sound tone.wav --out {name}"
        ));
        let streams =
            sandbox.tool(&format!("ffprobe -v error -show_entries stream=codec_name,duration -of csv {name}"));
        assert!(streams.contains(&format!("{codec},2.0")) && streams.matches(",2.0").count() == 2, "{streams}");
        // The boxes of a 360° film move every frame and every sample.
        let levels = sandbox.tool(&format!(
            "ffmpeg -xerror -v error -i {name} -t 0.5 -af astats=metadata=1,ametadata=print:file=- -f null -"
        ));
        assert!(levels.contains("Overall.Peak_level=-1"), "{levels}");
    }
    assert!(sandbox.fails(2, "render two.toml --sound two.toml --out b.mp4").contains("cannot be used"));
}
