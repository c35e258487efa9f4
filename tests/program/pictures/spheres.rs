//! Pictures for domes, 360° players and two eyes.

use super::{Picture, studio};

const ALL_ROUND: &str = "--set camera.projection=equirectangular";

#[test]
fn each_lens_has_a_size_that_suits_it_and_says_when_another_does_not() {
    let sandbox = studio();
    for (flags, size) in [
        ("--set camera.projection=fisheye", [640, 640]),
        (ALL_ROUND, [640, 320]),
        ("--set camera.projection=equirectangular --set camera.stereo=top-bottom", [640, 640]),
        ("--set camera.stereo=side-by-side", [640, 180]),
    ] {
        let said = sandbox.succeeds(&format!("render two.toml --at 0 --draft --annotate {flags} --out a.png")).stderr;
        assert!(Picture::read(&sandbox, "a.png").size == size && !said.contains("margins"), "{flags}: {said}");
    }
    let said = sandbox.succeeds(&format!("render two.toml --at 0 --size 96x54 {ALL_ROUND} --out a.png")).stderr;
    assert!(said.contains("such as 96x48"), "{said}");
}

#[test]
fn a_panorama_says_that_it_is_one_and_is_made_again_from_itself() {
    let sandbox = studio();
    sandbox.succeeds(&format!(
        "render two.toml --at 20 --size 128x64 {ALL_ROUND} --set camera.stand_at=A --follow B --out a.png"
    ));
    assert!(String::from_utf8_lossy(&sandbox.read("a.png")).contains(r#"GPano:FullPanoWidthPixels="128""#));
    sandbox.succeeds("render a.png --size 128x64 --out b.png");
    assert!(Picture::read(&sandbox, "a.png") == Picture::read(&sandbox, "b.png"));
}

#[test]
#[ignore = "needs ffmpeg and ffprobe"]
fn players_are_told_of_a_spherical_stereo_film_whichever_encoder_made_it() {
    let sandbox = studio();
    let film = format!("render two.toml --size 128x128 {ALL_ROUND} --set camera.stereo=top-bottom --seconds 0.5");
    for name in ["a.mp4", "a.mov"] {
        sandbox.succeeds(&format!("{film} --frames 0..2 --out {name}"));
        sandbox.succeeds(&format!("{film} --frames 2.. --out {name}"));
    }
    for frames in ["0..2", "2.."] {
        assert!(
            sandbox
                .command(&format!("{film} --frames {frames} --out own.mp4"))
                .env("PATH", "")
                .output()
                .unwrap()
                .status
                .success()
        );
    }
    for name in ["a.mp4", "a.mov", "own.mp4"] {
        let found = sandbox.tool(&format!("ffprobe -v error -count_frames -show_streams {name}"));
        for expected in ["projection=equirectangular", "type=top and bottom", "nb_read_frames=5"] {
            assert_eq!(found.matches(expected).count(), 1, "{expected} in {name}: {found}");
        }
        sandbox.tool(&format!("ffmpeg -xerror -v error -i {name} -f null -"));
    }
}
