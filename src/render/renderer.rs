//! Putting the passes of a look in order, tile by tile.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use wgpu::Buffer;

use super::canvas::{Canvas, Purpose, Splatter};
use super::develop::Encoding;
use super::palette::{LensUniform, Paint, Palette, paints};
use super::pyramid::clear;
use super::smoothing::Members;
use super::splatter::{Splatted, splat_map};
use super::sprites::{QuadList, Quads, add_to_light};
use super::stereo::Channels;
use super::subject::Role;
use super::telescope;
use super::tiles::{Tile, tile_budget};
use super::{Camera, Subject, Survey, Trails};
use crate::gpu::{BodyBuffers, Dispatch, Gpu, GpuError};
use crate::settings::{ColorBy, LookSettings, Projection, Style};

/// Everything that one picture shows.
#[derive(Clone, Copy)]
pub struct Shot<'a> {
    /// The renderer's subject, at any moment.
    pub bodies: &'a BodyBuffers,
    /// A survey of that moment. A new one tells the renderer that the bodies have moved.
    pub survey: &'a Survey,
    /// Where they are seen from.
    pub camera: &'a Camera,
    /// How they are drawn.
    pub look: &'a LookSettings,
    /// Where they have been.
    pub trails: &'a Trails,
}

/// The size and kind of a picture's pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PictureFormat {
    /// Width and height, each from 1 to [`LARGEST_SIDE`](super::LARGEST_SIDE).
    pub size: [u32; 2],
    /// Samples along each side of a pixel, from 1 to [`MOST_SUPERSAMPLING`](super::MOST_SUPERSAMPLING).
    pub supersample: u32,
    /// How the pixels are packed.
    pub encoding: Encoding,
}

/// Draws one subject, in any look and at any size.
pub struct Renderer {
    gpu: Gpu,
    subject: Arc<Subject>,
    /// The lens, the palette, the paints and the attributes.
    buffers: [Buffer; 4],
    traced: Vec<usize>,
    is_moving: bool,
    members: Option<Members>,
    quads: Option<Quads>,
    canvas: Option<Canvas>,
    pub(super) tile_budget: u64,
}

fn get_or_make<T>(slot: &mut Option<T>, make: impl FnOnce() -> Result<T, GpuError>) -> Result<&mut T, GpuError> {
    match slot {
        Some(made) => Ok(made),
        None => Ok(slot.insert(make()?)),
    }
}

impl Renderer {
    /// A renderer for these bodies. The buffers for a look and a size are made when they are first drawn.
    pub fn new(gpu: &Gpu, subject: Arc<Subject>) -> Result<Self, GpuError> {
        let buffers = [
            gpu.uniform("lens", &LensUniform::zeroed())?,
            gpu.uniform("palette", &Palette::zeroed())?,
            gpu.buffer::<Paint>("paints", Role::ALL.len() * subject.populations.len())?,
            gpu.upload("bodies' attributes", &subject.attributes)?,
        ];
        let (gpu, tile_budget) = (gpu.clone(), tile_budget(gpu));
        Ok(Self {
            gpu,
            subject,
            buffers,
            traced: Vec::new(),
            is_moving: false,
            members: None,
            quads: None,
            canvas: None,
            tile_budget,
        })
    }

    /// The bodies that it draws.
    pub fn subject(&self) -> &Arc<Subject> {
        &self.subject
    }

    /// Picks out the bodies in these rows and dims the rest; an empty list ends that.
    pub fn highlight(&mut self, rows: &[usize]) {
        if self.traced != rows {
            (self.traced, self.members) = (rows.to_vec(), None);
        }
    }

    /// Says whether the next pictures follow each other closely, and are each seen for a moment only.
    /// Such a picture may take its smoothing lengths from a few frames before.
    pub fn set_moving(&mut self, is_moving: bool) {
        self.is_moving = is_moving;
    }

    /// Draws into an `Rgba8Unorm` texture with `COPY_DST` usage. It does not wait for the picture.
    pub fn draw(&mut self, shot: &Shot, target: &wgpu::Texture) -> Result<(), GpuError> {
        let gpu = self.gpu.clone();
        let format =
            PictureFormat { size: [target.width(), target.height()], supersample: 1, encoding: Encoding::EightBits };
        self.draw_tiles(shot, format, |tile, buffer| {
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * tile.stride), ..Default::default() };
            let origin = wgpu::Origin3d { x: tile.origin.x, y: tile.origin.y, z: 0 };
            let mut encoder = gpu.encoder();
            encoder.copy_buffer_to_texture(
                wgpu::TexelCopyBufferInfo { buffer, layout },
                wgpu::TexelCopyTextureInfo { origin, ..target.as_image_copy() },
                wgpu::Extent3d { width: tile.size.x, height: tile.size.y, depth_or_array_layers: 1 },
            );
            gpu.submit(encoder);
            gpu.check()
        })
    }

    /// Draws a small picture and waits for its pixels, in rows from the top. `P` is as large as one.
    pub(crate) async fn read<P: Pod>(&mut self, shot: &Shot<'_>, format: PictureFormat) -> Result<Vec<P>, GpuError> {
        let (gpu, [width, height]) = (self.gpu.clone(), format.size);
        let mut arriving = Vec::new();
        self.draw_tiles(shot, format, |tile, buffer| {
            let bytes = tile.bytes(size_of::<P>());
            gpu.staging(bytes).map(|staging| arriving.push((*tile, gpu.start_read(buffer, &staging, bytes), staging)))
        })?;
        let mut picture = vec![P::zeroed(); (width * height) as usize];
        for (tile, submission, staging) in arriving {
            let pixels: Vec<P> = gpu.read_mapped(&staging, submission, bytemuck::pod_collect_to_vec).await?;
            for (y, row) in (tile.origin.y..).zip(pixels.chunks(tile.stride as usize).take(tile.size.y as usize)) {
                let length = tile.size.x as usize;
                picture[(y * width + tile.origin.x) as usize..][..length].copy_from_slice(&row[..length]);
            }
        }
        Ok(picture)
    }

    /// Draws a picture tile by tile. `take` must queue its copy of each before the next overwrites it.
    pub(crate) fn draw_tiles<E: From<GpuError>>(
        &mut self,
        shot: &Shot,
        format: PictureFormat,
        take: impl FnMut(&Tile, &Buffer) -> Result<(), E>,
    ) -> Result<(), E> {
        let gpu = self.gpu.clone();
        self.draw_through(shot, format, |work| gpu.enqueue(work), take)
    }

    /// Draws the `wanted` ones of the `tiles` of one eye's picture.
    pub(super) fn draw_for_an_eye<E: From<GpuError>>(
        &mut self,
        shot: &Shot,
        (format, channels): (PictureFormat, Channels),
        (tiles, wanted): (&[Tile], &[Tile]),
        mut submit: impl FnMut(&[Dispatch]) -> Result<(), GpuError>,
        mut take: impl FnMut(&Tile, &Buffer) -> Result<(), E>,
    ) -> Result<(), E> {
        let (gpu, subject) = (&self.gpu.clone(), &*self.subject);
        let style = match subject.style(shot.look) {
            // Ages and scenery would falsify colours that stand for something else.
            Style::Telescope if shot.look.color_by != ColorBy::Population || !self.traced.is_empty() => Style::Photo,
            style => style,
        };
        // Stars that form stay among their gas's bodies.
        let is_shown = |(own, offspring): (usize, &u16)| {
            subject.is_shown(shot.look, own)
                || (style == Style::Telescope && subject.is_shown(shot.look, usize::from(*offspring)))
        };
        let shown: Vec<bool> = subject.offspring.iter().enumerate().map(is_shown).collect();
        self.members.take_if(|members| members.populations != shown);
        let members = get_or_make(&mut self.members, || Members::new(gpu, subject, shown, &self.traced))?;
        let (camera, PictureFormat { size, supersample, .. }) = (shot.camera, format);
        let made_for = Purpose { style, size, supersample, wraps: camera.projection == Projection::Equirectangular };
        self.canvas.take_if(|canvas| canvas.made_for != made_for);
        let canvas = get_or_make(&mut self.canvas, || Canvas::new(gpu, subject, made_for, &tiles[0]))?;
        let Canvas { post, splatter, quad_texture, .. } = canvas;

        // Each stage is submitted as soon as it is planned, so that the GPU works while the next is.
        let is_splatted = matches!(splatter, Splatter::Photo(_) | Splatter::Map(_));
        let (spacings, smoothing) = match is_splatted {
            true => members.spacings(gpu, shot.bodies, shot.survey, self.is_moving)?,
            false => (members.buffer.clone(), Vec::new()),
        };
        submit(&smoothing)?;

        let [lens_buffer, palette, paint_buffer, attributes] = &self.buffers;
        let lens = LensUniform::new(camera, shot.bodies.frame, tiles[0].picture);
        gpu.write(lens_buffer, &[lens])?;
        gpu.write(palette, &[Palette::new(subject, shot, &lens, members.count(), members.traced_count)])?;
        let paints = match style {
            Style::Telescope => telescope::paints(subject, shot),
            style => paints(subject, shot, style, members.traced_count > 0),
        };
        gpu.write(paint_buffer, &paints)?;
        let BodyBuffers { positions, velocities, .. } = shot.bodies;
        let buffers = [lens_buffer, palette, paint_buffer, &members.buffer, positions, velocities, attributes];
        let bodies = Splatted { buffers, spacings: &spacings, count: members.count(), projection: camera.projection };
        if let Splatter::Photo(photo) = splatter {
            submit(&photo.find_dust(gpu, subject, shot, &bodies)?)?;
        }
        if let (Splatter::Spheres(spheres), Some(atoms)) = (&mut *splatter, &subject.atoms) {
            submit(&spheres.paint(gpu, (atoms, shot), (members, attributes), &lens, size[0] * supersample)?)?;
        }
        post.prepare(gpu, subject, shot, style, (format, channels))?;
        let shines = !matches!(style, Style::Map | Style::Spheres);
        let strokes = if shines { shot.trails.strokes(shot, members) } else { Vec::new() };
        let list =
            QuadList { buffers, sprites: if is_splatted || !shines { 0 } else { members.count() }, strokes: &strokes };

        // The bloom needs the whole picture, so a tiled one is first drawn small.
        let overview = (shines && tiles.len() > 1).then(|| tiles[0].overview());
        let passes = overview.iter().map(|tile| (tile, false)).chain(wanted.iter().map(|tile| (tile, true)));
        for (index, (tile, is_kept)) in passes.enumerate() {
            gpu.write(&post.tile, &[*tile])?;
            let mut work = match splatter {
                Splatter::Photo(photo) => photo.expose(gpu, shot, &bodies, tile, &post.light)?,
                Splatter::Map(splats) => splat_map(gpu, (subject, shot), splats, &bodies, tile, &post.light)?,
                Splatter::Spheres(spheres) => {
                    spheres.expose(gpu, camera.projection, tile, [lens_buffer, &post.tile, &post.light])?
                }
                Splatter::None => vec![clear(gpu, &post.light)?],
            };
            if list.sprites > 0 || !strokes.is_empty() {
                self.quads.take_if(|quads| quads.projection != camera.projection);
                let quads = get_or_make(&mut self.quads, || Quads::new(gpu, camera.projection))?;
                let texture = get_or_make(quad_texture, || quads.texture(gpu, tiles[0].samples()))?;
                quads.draw(gpu, (subject, shot), &list, tile, texture)?;
                work.push(add_to_light(gpu, &post.tile, texture, &post.light)?);
            }
            work.extend(post.bloom.iter().filter(|_| shines && index == 0).cloned());
            work.extend(is_kept.then(|| post.develop.clone()));
            submit(&work)?;
            if is_kept {
                take(tile, &post.pixels)?;
            }
        }
        Ok(())
    }
}
