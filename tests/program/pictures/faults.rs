use super::studio;
use crate::files::listing;

#[test]
fn a_bad_request_is_refused_with_its_reason_and_leaves_nothing() {
    let sandbox = studio();
    for (flags, reason) in [
        ("--out x.png --size 0x10", "16,384"),
        ("--out x.png --size 16385x10", "16,384"),
        ("--out x.png --size 99999999999x1", "16,384"),
        ("--out x.mp4 --size 101x100", "102x100"),
        ("--out x.jpg", ".png"),
        ("--out nowhere/x.mp4", "nowhere"),
        ("--out x.png --supersample 9", "1 to 4"),
        ("--out x.mp4 --bits 16", "PNG"),
        ("--out x.mp4 --quality 0", "1 to 100"),
        ("--out x.mp4 --fps NaN", "--fps"),
        ("--out x.mp4 --seconds 1e308", "seconds"),
        ("--out x.gif --fps 60", "at most 50"),
        ("--out x.mp4 --frames 5..5", "less than"),
        ("--out x.mp4 --frames 20..30", "0..20"),
        ("--out x.png --at -1", "before the start"),
        ("--out x.png --at 1e308", "limit"),
        ("--out x.png --at 3kpc", "time"),
        ("--out x.png --second 9", "`--second` is 9"),
        ("--out x.png --width 0", "width"),
        ("--out x.png --follow C", "A, B"),
        ("--out x.png --hide dsic", "look.hide"),
        ("--out x.mp4 --set film.keyframes.3.second=1", "must come after"),
        ("--out x.mp4 --set film.keyframes.3.visibility.hallo=1", "names `hallo`"),
        ("--out x.mp4 --set film.keyframes.3.look.bloom=2", "`film.keyframes.3.look.bloom` is 2"),
        ("--out x.mp4 --font two.toml", "no font that can be read"),
        ("--out x.mp4 --font .", "not a file"),
        ("--out x.mp4 --set film.logo.path=two.toml", "save it as a PNG"),
        ("--out x.mp4 --sound none.wav", "`film.sound` names"),
        ("--out x.mp4 --subtitles x.txt", ".srt or .vtt"),
    ] {
        let message = sandbox.fails(2, &format!("render two.toml {flags}"));
        assert!(message.contains(reason), "{flags}: {message}");
    }
    assert_eq!(listing(&sandbox), ["two.toml"]);
}

#[cfg(unix)]
mod on_unix {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn an_encoder_that_fails_is_reported_in_its_own_words_and_the_old_film_is_kept() {
        let sandbox = studio();
        sandbox.write(
            "ffmpeg",
            "#!/bin/sh\ncase $* in *-encoders*) echo ' libx264 ';; *) echo 'out of ink' >&2; exit 3;; esac\n",
        );
        std::fs::set_permissions(sandbox.path("ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
        sandbox.write("film.mp4", "the old film");
        let mut command = sandbox.command("render two.toml --seconds 5000 --size 256x144 --out film.mp4");
        let outcome = command.env("PATH", sandbox.path("")).output().unwrap();
        assert!(outcome.status.code() == Some(1) && String::from_utf8(outcome.stderr).unwrap().contains("out of ink"));
        assert_eq!((sandbox.read("film.mp4"), listing(&sandbox).len()), (b"the old film".to_vec(), 3));
    }
}
