use std::process::Command;

use super::{Picture, studio};
use crate::files::listing;
use crate::support::Sandbox;

/// The frames in an MP4's one track, by its table of sample sizes.
pub fn mp4_frames(bytes: &[u8]) -> u32 {
    let table = bytes.windows(4).rposition(|name| name == b"stsz").unwrap();
    u32::from_be_bytes(bytes[table + 12..table + 16].try_into().unwrap())
}

fn without_ffmpeg(sandbox: &Sandbox, arguments: &str) {
    let output = sandbox.command(arguments).env("PATH", "").output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    // The encoder must print nothing. The studio's step is long, and is warned of.
    let is_ours = |line: &str| line.starts_with("note: ") || line.starts_with("warning: The orbit");
    assert!(output.status.success() && said.lines().all(is_ours), "{said}");
}

#[test]
fn a_range_of_frames_has_the_pixels_of_the_whole_film() {
    let sandbox = studio();
    for input in ["two.toml", "figure-eight --seconds 2 --fps 10 --until 3 --set look.trails=1"] {
        sandbox.succeeds(&format!("render {input} --size 128x72 --out whole_##.png"));
        sandbox.succeeds(&format!("render {input} --size 128x72 --frames 13..18 --out part.png"));
        let frame = |name: String| Picture::read(&sandbox, &name);
        assert!((13..18).all(|n| frame(format!("whole_{n}.png")) == frame(format!("part_00{n}.png"))), "{input}");
        assert!(frame("whole_13.png".into()) != frame("whole_14.png".into()));
        assert_eq!(listing(&sandbox).len(), 1 + 20 + 5);
    }
}

#[test]
fn a_gif_has_every_frame_and_the_films_length() {
    let sandbox = studio();
    sandbox.succeeds("render two.toml --size 96x54 --seconds 0.5 --fps 30 --out film.gif");
    let decoder = gif::DecodeOptions::new().read_info(std::io::Cursor::new(sandbox.read("film.gif"))).unwrap();
    let delays: Vec<u16> = decoder.into_iter().map(|frame| frame.unwrap().delay).collect();
    assert_eq!((delays.len(), delays.iter().sum::<u16>()), (15, 50));
}

#[test]
#[cfg(feature = "builtin-h264")]
fn an_mp4_needs_nothing_installed() {
    let sandbox = studio();
    let [fine, coarse] = [90, 20].map(|quality| {
        without_ffmpeg(&sandbox, &format!("render two.toml --size 128x72 --quality {quality} --out film.mp4"));
        sandbox.read("film.mp4")
    });
    assert!(mp4_frames(&fine) == 20 && fine.len() > 2 * coarse.len());
}

#[test]
fn a_series_of_snapshots_is_filmed_without_simulating() {
    let sandbox = studio();
    std::fs::create_dir(sandbox.path("series")).unwrap();
    sandbox.succeeds("run two.toml --until 120 --every 10 --out series/s.hdf5");
    sandbox.succeeds("render series --scene two.toml --size 128x72 --frames 7..8 --out played.png");
    sandbox.succeeds("render two.toml --size 128x72 --frames 7..8 --out live.png");
    let [played, live] = ["played_0007.png", "live_0007.png"].map(|name| Picture::read(&sandbox, name));
    assert!(played.mean_difference(&live.levels) < 0.05 * live.mean());
    assert!(sandbox.fails(2, "render series --at 500 --out late.png").contains("outside the recording"));
}

#[test]
#[ignore = "needs ffmpeg and ffprobe"]
fn videos_are_tagged_and_decode_to_the_frames() {
    let sandbox = studio();
    sandbox.succeeds("render two.toml --size 320x180 --frames 17..18 --out frame.png");
    let expected = Picture::read(&sandbox, "frame_0017.png");
    without_ffmpeg(&sandbox, "render two.toml --size 320x180 --out built-in.mp4");
    sandbox.succeeds("render two.toml --size 320x180 --out ffmpeg.mp4");
    sandbox.succeeds("render two.toml --size 320x180 --out prores.mov");
    let tool = |name: &str, arguments: String| {
        let output = Command::new(name).args(arguments.split(' ')).current_dir(sandbox.path("")).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    };
    for (name, format) in [("built-in.mp4", "yuv420p"), ("ffmpeg.mp4", "yuv420p"), ("prores.mov", "yuv422p10le")] {
        let probed =
            String::from_utf8(tool("ffprobe", format!("-v error -count_frames -show_streams {name}"))).unwrap();
        let tags = ["color_space=bt709", "color_primaries=bt709", "color_transfer=bt709", "nb_read_frames=20"];
        for line in tags.into_iter().chain([&*format!("pix_fmt={format}"), "start_time=0.000000", "duration=2.000000"])
        {
            assert!(probed.lines().any(|found| found == line), "{name} lacks {line}\n{probed}");
        }
        let decoded = tool(
            "ffmpeg",
            format!("-v error -i {name} -sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgb24 -"),
        );
        let frame: Vec<f64> =
            decoded.chunks(320 * 180 * 3).nth(17).unwrap().iter().map(|&byte| f64::from(byte) / 255.0).collect();
        assert!(expected.mean_difference(&frame) < 2.0 / 255.0, "{name}: {}", expected.mean_difference(&frame));
    }
}
