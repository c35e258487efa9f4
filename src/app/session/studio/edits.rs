//! Changing the film. A value that has keyframes changes at the playhead, and one that has none for the whole film.

use std::path::Path;

use super::{Draft, History, Studio};
use crate::app::action::{CameraMove, Prop};
use crate::app::session::refusal::Refusal;
use crate::app::session::{Session, Shown};
use crate::capture::Props;
use crate::files::Files;
use crate::render::Camera;
use crate::settings::{FilmSettings, Keyframe, Logo, LookSettings, Projection, Stereo, Track};

/// Changes the key at one second of a track, or a new one there.
fn change_key(film: &mut FilmSettings, track: Track, second: f64, change: impl FnOnce(&mut Keyframe)) {
    let mut key = film.key_at(track, second).unwrap_or(Keyframe::at(second));
    change(&mut key);
    film.put_key(track, key);
}

/// Sets one value at one second. The first time that it is keyed, the track's other keys hold it as it was.
fn key_value(
    film: &mut FilmSettings,
    track: Track,
    second: f64,
    is_keyed: bool,
    [old, new]: [f64; 2],
    set: impl Fn(&mut Keyframe, f64),
) {
    film.keyframes.iter_mut().filter(|key| !is_keyed && key.has(track)).for_each(|key| set(key, old));
    change_key(film, track, second, |key| set(key, new));
}

fn key_camera(film: &mut FilmSettings, studio: &Studio, camera: &Camera) {
    let has_angles = film.keyframes.iter().any(|key| key.field_of_view.is_some());
    change_key(film, Track::Camera, studio.second, |key| {
        key.azimuth = Some(camera.azimuth - studio.directions[0].turn(studio.second));
        (key.elevation, key.roll, key.width) = (Some(camera.elevation), Some(camera.roll), Some(camera.width));
        (key.center, key.follow) = (Some(camera.offset), Some(camera.follow.clone()));
        key.field_of_view = camera.field_of_view.filter(|_| has_angles);
    });
}

/// Changes the lens for the whole film. Its keyframes keep their distances, and its size suits the new lens.
fn change_lens(draft: &mut Draft, studio: &Studio, change: impl FnOnce(&mut Camera)) {
    let (before, mut after) = (studio.directions[0].start(), studio.directions[0].start().clone());
    change(&mut after);
    let shape = |camera: &Camera| (camera.projection.picture_size(2, Stereo::None), camera.stereo.grid());
    draft.film.size.take_if(|_| shape(before) != shape(&after));
    draft.film.dpi.take_if(|_| shape(before) != shape(&after));
    for key in &mut draft.film.keyframes {
        key.width = key.width.map(|width| width * after.width / before.width);
        key.field_of_view.take_if(|_| shape(before).0 != shape(&after).0);
    }
    draft.camera = after.settings();
}

impl Session {
    pub(super) fn edit(&mut self, change: impl FnOnce(&mut Draft, (&Shown, &Studio))) -> Result<(), Refusal> {
        let shown = self.shown()?;
        let (before, mut after) = (Draft::of(&shown.scene), Draft::of(&shown.scene));
        change(&mut after, (shown, shown.studio.as_ref().ok_or(Refusal::NoScene)?));
        if after != before {
            self.take_draft(after)?;
            let goes_on = self.is_mid_gesture;
            self.shown_mut()?.edits.record(before, goes_on);
        }
        Ok(())
    }

    /// Undoes or redoes.
    pub(super) fn retread(&mut self, step: fn(&mut History, Draft) -> Option<Draft>) -> Result<(), Refusal> {
        let shown = self.shown()?;
        let mut edits = shown.edits.clone();
        step(&mut edits, Draft::of(&shown.scene)).map_or(Ok(()), |draft| self.take_draft(draft))?;
        self.shown_mut()?.edits = edits;
        Ok(())
    }

    fn take_draft(&mut self, Draft { film, look, camera }: Draft) -> Result<(), Refusal> {
        film.validate().and(look.validate()).and(camera.validate())?;
        let shown = self.shown_mut()?;
        if let Some(studio) = shown.studio.as_mut().filter(|_| !film.files().eq(shown.scene.film.files())) {
            studio.props = Props::read(&film)?;
        }
        if film.trace.is_none() && shown.scene.film.trace.is_some() {
            shown.clear_trace();
        }
        (shown.scene.film, shown.scene.look, shown.scene.camera) = (film, look, camera);
        shown.redirect();
        self.send_trails();
        Ok(())
    }

    pub(super) fn add_key(&mut self, track: Track) -> Result<(), Refusal> {
        self.edit(|Draft { film, .. }, (shown, studio)| match track {
            Track::Camera => key_camera(film, studio, &shown.camera),
            Track::Time => key_time(film, studio, studio.directions[0].time(studio.second)),
            Track::Look => change_key(film, track, studio.second, |key| {
                let is_keyed = |index: usize| shown.scene.film.keyframes.iter().any(|it| it.numbers()[index].is_some());
                let numbers = studio.look.numbers().into_iter().enumerate();
                numbers
                    .filter(|&(index, _)| index == 0 || is_keyed(index))
                    .for_each(|(at, value)| key.set_number(at, value));
                let names = shown.scene.film.keyframes.iter().flat_map(|it| it.visibility.keys());
                key.visibility
                    .extend(names.filter_map(|name| Some((name.clone(), *studio.look.visibility.get(name)?))));
            }),
        })
    }

    pub(super) fn key_time(&mut self, time: f64) -> Result<(), Refusal> {
        self.edit(|draft, (_, studio)| key_time(&mut draft.film, studio, time))
    }

    pub(super) fn pose(&mut self, movement: CameraMove) -> Result<(), Refusal> {
        let (size, shown) = (self.pictures.size(), self.shown_mut()?);
        let before = shown.camera.clone();
        shown.move_camera(movement.clone(), size);
        let mut posed = std::mem::replace(&mut shown.camera, before.clone());
        if matches!(movement, CameraMove::Orbit(_) | CameraMove::Turn(_)) {
            // The film would otherwise swing the long way round.
            let near = |from: f64, to: f64| to - 360.0 * ((to - from) / 360.0).round();
            (posed.azimuth, posed.elevation) =
                (near(before.azimuth, posed.azimuth), near(before.elevation, posed.elevation));
        }
        if posed == before {
            return Ok(());
        }
        // A keyframe for each frame of a drag would be of no use.
        self.go_to(self.shown()?.studio.as_ref().map_or(0.0, |studio| studio.second))?;
        self.edit(|draft, (_, studio)| match movement {
            CameraMove::Project(projection) => change_lens(draft, studio, |camera| camera.set_projection(projection)),
            CameraMove::Stereo(stereo) => change_lens(draft, studio, |camera| camera.stereo = stereo),
            CameraMove::StandAt(body) => draft.camera.stand_at = body,
            CameraMove::DomeElevation(angle) => draft.camera.dome_elevation = Some(angle),
            _ if draft.film.keys(Track::Camera).next().is_none() => {
                posed.azimuth -= studio.directions[0].turn(studio.second);
                draft.camera = posed.settings();
            }
            _ => {
                let is_keyed = draft.film.keyframes.iter().any(|key| key.field_of_view.is_some());
                if posed.angle() != before.angle() && posed.projection == before.projection {
                    let set = |key: &mut Keyframe, angle| key.field_of_view = Some(angle);
                    key_value(
                        &mut draft.film,
                        Track::Camera,
                        studio.second,
                        is_keyed,
                        [before.angle(), posed.angle()],
                        set,
                    );
                }
                key_camera(&mut draft.film, studio, &posed);
            }
        })
    }

    /// `wanted` is the look at the playhead with something changed.
    pub(super) fn key_look(&mut self, wanted: LookSettings) -> Result<(), Refusal> {
        wanted.validate()?;
        self.go_to(self.shown()?.studio.as_ref().map_or(0.0, |studio| studio.second))?;
        self.edit(|Draft { film, look, .. }, (shown, Studio { second, look: seen, .. })| {
            let (is_on_key, own) = (film.key_at(Track::Look, *second).is_some(), look.numbers());
            *look = LookSettings { visibility: look.visibility.clone(), ..wanted.clone() };
            for (index, own) in own.into_iter().enumerate() {
                let [old, new] = [seen, &wanted].map(|look| look.numbers()[index]);
                let is_keyed = film.keyframes.iter().any(|key| key.numbers()[index].is_some());
                *look.numbers_mut()[index] = if old == new || is_keyed || is_on_key { own } else { new };
                if old != new && (is_keyed || is_on_key) {
                    key_value(film, Track::Look, *second, is_keyed, [old, new], |key, value| {
                        key.set_number(index, value)
                    });
                }
            }
            for (name, &new) in wanted.visibility.iter().filter(|(name, new)| seen.visibility.get(*name) != Some(new)) {
                let is_keyed = film.keyframes.iter().any(|key| key.visibility.contains_key(name));
                let set = |key: &mut Keyframe, value| _ = key.visibility.insert(name.clone(), value);
                match is_keyed || is_on_key {
                    true => key_value(
                        film,
                        Track::Look,
                        *second,
                        is_keyed,
                        [shown.first().subject.visibility(seen, name), new],
                        set,
                    ),
                    false => _ = look.visibility.insert(name.clone(), new),
                }
            }
        })
    }

    pub(super) fn reshape(
        &mut self,
        size: [u32; 2],
        dpi: Option<f64>,
        sphere: Option<Projection>,
    ) -> Result<(), Refusal> {
        self.edit(|draft, (_, studio)| {
            let own = draft.camera.projection;
            let projection = sphere.unwrap_or(if own.is_spherical() { Projection::Perspective } else { own });
            if projection != own {
                change_lens(draft, studio, |camera| camera.set_projection(projection));
            }
            (draft.film.size, draft.film.dpi) = (Some(draft.camera.stereo.picture_size(size)), dpi);
            // A poster may be of any moment, and needs its title there.
            draft.film.title_until = dpi.map(|_| draft.film.length() + 1.0).or(draft.film.title_until);
        })
    }

    pub(super) fn choose(&mut self, prop: Prop, path: &Path) -> Result<(), Refusal> {
        let path = Files::default().absolute(path);
        #[cfg(not(target_family = "wasm"))]
        if prop == Prop::Sound {
            crate::capture::check_sound(&path)?;
        }
        self.edit(|Draft { film, .. }, _| match (prop, &mut film.logo) {
            (Prop::Font, _) => film.font = Some(path),
            (Prop::Sound, _) => film.sound = Some(path),
            (Prop::Logo, Some(logo)) => logo.path = path,
            (Prop::Logo, logo) => *logo = Some(Logo { path, place: None, size: None }),
        })
    }
}

/// The film's first time keyframe would otherwise freeze all that follows it.
fn key_time(film: &mut FilmSettings, studio: &Studio, time: f64) {
    if film.keys(Track::Time).all(|key| key.second <= 0.0) {
        let end = film.length();
        film.put_key(Track::Time, Keyframe { time: Some(studio.directions[0].time(end)), ..Keyframe::at(end) });
    }
    change_key(film, Track::Time, studio.second, |key| key.time = Some(time));
}
