//! The canvas: eframe brings its events in and paints egui's frames on it, with the device that the runs use.

use eframe::egui_wgpu::{RenderState, WgpuSetup, WgpuSetupExisting};
use egui::ViewportCommand;
use web_sys::HtmlCanvasElement;
use web_time::Instant;

use super::{APP, inspect, with_app};
use crate::app::action::Action;
use crate::app::picture::PictureIds;
use crate::app::recoveries::{PAUSE, Recoveries};
use crate::app::store::Folders;
use crate::app::{App, Notice, Start, WindowError, picture, widgets};
use crate::gpu::{Gpu, GpuError, GpuOptions};
use crate::page;

/// How often the device is asked whether it is lost, in milliseconds.
const LOOK_EVERY: u32 = 250;

pub async fn open_gpu() -> Result<Gpu, GpuError> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    Gpu::open(instance, None, &GpuOptions::default()).await
}

pub async fn run(
    canvas: HtmlCanvasElement,
    start: Start,
    mut trouble: Option<Notice>,
    is_embedded: bool,
) -> Result<(), WindowError> {
    let (runner, mut recoveries) = (eframe::WebRunner::new(), Recoveries::default());
    let (mut gpu, mut start) = (open_gpu().await?, Some(start));
    loop {
        let (first_start, own_gpu) = (start.take(), gpu.clone());
        let create = move |made: &eframe::CreationContext| {
            match first_start {
                Some(start) => APP.set(Some(App::new(&made.egui_ctx, &own_gpu, Folders::of_page(), start))),
                None => _ = with_app(|app| app.start_again(&made.egui_ctx, &own_gpu)),
            }
            with_app(|app| app.panels.workspace.is_embedded = is_embedded);
            let painter = made.wgpu_render_state.clone().ok_or("there is no painter")?;
            Ok(Box::new(Canvas::new(painter, &own_gpu)) as Box<dyn eframe::App>)
        };
        let started = runner.start(canvas.clone(), options_for(&gpu), Box::new(create)).await;
        started.map_err(|why| WindowError::NoSurface(why.as_string().unwrap_or_default()))?;
        while !gpu.is_lost() {
            page::pause(LOOK_EVERY).await;
            // Opening a scene takes older notices down.
            if let Some(notice) = trouble.take_if(|_| with_app(|app| app.session.opening.is_none()) == Some(true)) {
                super::apply(Action::Notify(notice));
            }
        }
        runner.destroy();
        gpu.check().err().into_iter().for_each(|loss| recoveries.note(loss.into()));
        gpu = reopen(&mut recoveries).await?;
    }
}

async fn reopen(recoveries: &mut Recoveries) -> Result<Gpu, WindowError> {
    loop {
        if recoveries.may_try(Instant::now())? {
            match open_gpu().await {
                Ok(gpu) => return Ok(gpu),
                Err(refusal) => recoveries.note(refusal.into()),
            }
        }
        page::pause(PAUSE.as_millis() as u32).await;
    }
}

fn options_for(gpu: &Gpu) -> eframe::WebOptions {
    let mut options = eframe::WebOptions { dithering: false, ..Default::default() };
    options.wgpu_options.wgpu_setup = WgpuSetup::Existing(WgpuSetupExisting {
        instance: gpu.instance().clone(),
        adapter: gpu.adapter().clone(),
        device: gpu.device().clone(),
        queue: gpu.queue().clone(),
    });
    options
}

impl App {
    /// Goes on with a new device, and with the new egui that paints on it.
    fn start_again(&mut self, context: &egui::Context, gpu: &Gpu) {
        widgets::theme::install(context);
        self.context.lock().iter_mut().for_each(|known| **known = context.clone());
        self.panels.workspace.gallery = Default::default();
        self.session.recover(gpu);
    }
}

struct Canvas {
    painter: RenderState,
    picture_ids: PictureIds,
}

impl Canvas {
    fn new(painter: RenderState, gpu: &Gpu) -> Self {
        let picture_ids = picture::register(&mut painter.renderer.write(), gpu);
        Self { painter, picture_ids }
    }
}

impl eframe::App for Canvas {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        with_app(|app| {
            app.show(ui, self.picture_ids);
            let (mut renderer, device) = (self.painter.renderer.write(), &self.painter.device);
            picture::bind(&mut renderer, device, self.picture_ids, app.session.pictures.textures());
            page::warn_on_leaving(app.session.has_unsaved_work());
        });
    }

    fn output_hook(&mut self, _: &egui::Context, output: &mut egui::FullOutput) {
        for command in output.viewport_output.values_mut().flat_map(|viewport| viewport.commands.drain(..)) {
            match command {
                ViewportCommand::Title(title) => page::set_title(&title),
                ViewportCommand::Fullscreen(is_on) => page::set_fullscreen(is_on),
                _ => {}
            }
        }
        inspect::note_controls(output);
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        [0.0, 0.0, 0.0, 1.0]
    }
}
