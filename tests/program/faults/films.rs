//! An interrupted film is finished, and never costs an older one.
#![cfg(unix)]

use std::process::Command;

use super::assert_says;
use crate::files::listing;
use crate::pictures::films::mp4_frames;
use crate::support::{Running, Sandbox};

const FRAMES: u32 = 300;
const FILM: &str = "render figure-eight --seconds 10 --fps 30 --until 6 --size 128x72 --quality 80";

/// Stops a render with `signal` once it has written some frames.
fn stop(sandbox: &Sandbox, command: &mut Command, signal: &str) -> (Option<i32>, String) {
    let has_frames = |name: &String| {
        let is_begun = name.starts_with(".new-") && sandbox.path(name).metadata().is_ok_and(|file| file.len() > 9000);
        is_begun || name == "f_0020.png"
    };
    Running::start(command).until(|| listing(sandbox).iter().any(has_frames)).signal(signal).end()
}

#[test]
fn a_resumed_gif_is_the_uninterrupted_one() {
    let sandbox = Sandbox::new();
    sandbox.succeeds(&format!("{FILM} --out whole.gif"));
    sandbox.write("film.gif", "an older film");
    let resume = format!("{FILM} --out film.gif --resume");
    let (status, message) = stop(&sandbox, &mut sandbox.command(&resume), "INT");
    assert!(status == Some(1) && message.contains("film.unfinished.gif") && message.contains("--resume"), "{message}");
    assert_says(&sandbox.fails(2, &format!("{resume} --exposure 1")), &["another scene"]);
    assert_says(&sandbox.fails(2, &format!("{FILM} --out film.gif --frames 299..")), &["would not follow"]);
    stop(&sandbox, &mut sandbox.command(&resume), "KILL");
    assert_eq!(sandbox.read("film.gif"), b"an older film");
    assert_says(&sandbox.succeeds(&resume).stdout, &["300 frames", "are new"]);
    assert!(sandbox.read("film.gif") == sandbox.read("whole.gif"));
    assert_says(&sandbox.succeeds(&resume).stdout, &["Nothing was left"]);
    assert_eq!(listing(&sandbox), ["film.gif", "whole.gif"]);
}

#[test]
fn the_rest_of_the_frames_are_added_and_overwrite_nothing() {
    let sandbox = Sandbox::new();
    sandbox.succeeds(&format!("{FILM} --out whole.gif --seconds 1").replace("--seconds 10", ""));
    for frames in ["..12", "12.."] {
        sandbox.succeeds(&format!("{FILM} --out film.gif --seconds 1 --frames {frames}").replace("--seconds 10", ""));
    }
    assert!(sandbox.read("film.gif") == sandbox.read("whole.gif"));
}

#[test]
fn numbered_frames_resume_past_those_of_an_older_film() {
    let sandbox = Sandbox::new();
    (21..FRAMES).for_each(|frame| sandbox.write(&format!("f_{frame:04}.png"), "older"));
    let film = format!("{FILM} --out f_####.png");
    assert_eq!(stop(&sandbox, &mut sandbox.command(&film), "TERM").0, Some(1));
    assert_says(&sandbox.succeeds(&format!("{film} --resume")).stdout, &["300 frames", "are new"]);
    assert!(listing(&sandbox).iter().all(|name| sandbox.read(name).starts_with(b"\x89PNG")));
}

#[test]
#[cfg(feature = "builtin-h264")]
fn an_mp4_resumes_with_nothing_installed() {
    let sandbox = Sandbox::new();
    let film = format!("{FILM} --out film.mp4 --resume").replace("80", "100");
    assert_eq!(stop(&sandbox, sandbox.command(&film).env("PATH", ""), "INT").0, Some(1));
    assert!((1..FRAMES).contains(&mp4_frames(&sandbox.read("film.mp4"))));
    assert!(sandbox.command(&film).env("PATH", "").output().unwrap().status.success());
    assert_eq!((mp4_frames(&sandbox.read("film.mp4")), listing(&sandbox).len()), (FRAMES, 1));
}

fn decoded(sandbox: &Sandbox, name: &str) -> Vec<u8> {
    let arguments = format!("-v error -i {name} -f rawvideo -pix_fmt gray -");
    let output = Command::new("ffmpeg").args(arguments.split(' ')).current_dir(sandbox.path("")).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_video_that_was_interrupted_or_met_a_size_limit_resumes_to_the_same_frames() {
    for (extension, blocks) in [("mp4", 24), ("mov", 160)] {
        let sandbox = Sandbox::new();
        sandbox.succeeds(&format!("{FILM} --out whole.{extension}"));
        let (name, whole) = (format!("film.{extension}"), decoded(&sandbox, &format!("whole.{extension}")));
        let film = format!("{FILM} --out {name}");
        sandbox.write(&name, "an older film");
        for (blocks, keeps_frames) in [(2, false), (blocks, true)] {
            let (status, message) =
                Running::start(&mut sandbox.command_after(&format!("ulimit -f {blocks}"), &film)).end();
            assert_eq!(
                (status, message.contains("are kept"), sandbox.read(&name).len()),
                (Some(1), keeps_frames, 13),
                "{message}"
            );
        }
        assert_eq!(stop(&sandbox, &mut sandbox.command(&format!("{film} --resume")), "INT").0, Some(1));
        assert_says(&sandbox.succeeds(&format!("{film} --resume")).stdout, &["300 frames", "are new"]);
        let resumed = decoded(&sandbox, &name);
        assert_eq!((resumed.len(), listing(&sandbox).len()), (whole.len(), 2));
        let frame = |film: &[u8], number: usize| film[number * 128 * 72..][..128 * 72].to_vec();
        let difference =
            |a: Vec<u8>, b: Vec<u8>| a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>();
        // Each frame is more like its own than like the next.
        for number in 0..FRAMES as usize - 1 {
            let [own, next] =
                [number, number + 1].map(|other| difference(frame(&resumed, number), frame(&whole, other)));
            assert!(own < next, "{extension}: frame {number}");
        }
    }
}
