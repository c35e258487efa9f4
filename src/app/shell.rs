//! The desktop's side of the window: winit's events in, egui's frames out.
//!
//! The loop sleeps until an event or a request from egui wakes it, so a paused, still window draws nothing.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Event, Key, ViewportId, ViewportInfo};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use super::action::Action;
use super::display::{Display, TextureCopies};
use super::recoveries::{self, Recoveries};
use super::store::{Folders, Preferences};
use super::{App, Start, WindowError};
use crate::gpu::GpuOptions;

/// Asks for a frame at this moment. Any thread may send it.
struct Repaint(Instant);

struct Shell {
    context: egui::Context,
    launch: Option<(Start, GpuOptions)>,
    open: Option<OpenWindow>,
    next_frame: Option<Instant>,
    failure: Option<WindowError>,
}

struct OpenWindow {
    // The app goes first when this is dropped, so that its threads leave the GPU before the surface does.
    app: App,
    /// `None` from the loss of a device until there is a new one.
    display: Option<Display>,
    textures: TextureCopies,
    input: egui_winit::State,
    viewport: ViewportInfo,
    window: Arc<Window>,
    gpu_options: GpuOptions,
    recoveries: Recoveries,
    occluded: bool,
}

pub fn run(start: Start, gpu_options: GpuOptions) -> Result<(), WindowError> {
    let events = EventLoop::with_user_event().build().map_err(|error| WindowError::NoDisplay(cause(&error)))?;
    let context = egui::Context::default();
    let proxy = events.create_proxy();
    context.set_request_repaint_callback(move |request| {
        if let Some(moment) = Instant::now().checked_add(request.delay) {
            // This fails only when the loop has ended.
            let _ = proxy.send_event(Repaint(moment));
        }
    });
    let mut shell = Shell { context, launch: Some((start, gpu_options)), open: None, next_frame: None, failure: None };
    events.run_app(&mut shell).map_err(|error| WindowError::Desktop(cause(&error)))?;
    shell.failure.map_or(Ok(()), Err)
}

/// winit's message, without the line of its own source that it starts with.
fn cause(error: &impl std::fmt::Display) -> String {
    let message = error.to_string();
    let after_place = message.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": "));
    after_place.map_or(&*message, |(_, cause)| cause).trim_end_matches('.').to_owned()
}

/// Splits off what was typed after a click or Enter, to be kept for the next frame.
///
/// A slow frame can bring a click on a field and the text for it together. egui would move the focus
/// only at that frame's end, and the letters would be taken for shortcuts.
fn typed_after_focus_moved(events: &mut Vec<Event>) -> Vec<Event> {
    let moves_focus = |event: &Event| {
        matches!(event, Event::PointerButton { .. } | Event::Key { key: Key::Enter | Key::Escape, pressed: true, .. })
    };
    let is_typed = |event: &Event| matches!(event, Event::Key { pressed: true, .. } | Event::Text(_));
    let after = events.iter().position(moves_focus).map_or(events.len(), |place| place + 1);
    events.split_off(events[after..].iter().position(is_typed).map_or(events.len(), |place| after + place))
}

fn icon() -> Option<egui::IconData> {
    let mut reader =
        png::Decoder::new(std::io::Cursor::new(include_bytes!("../../assets/icon.png"))).read_info().ok()?;
    let mut rgba = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut rgba).ok().filter(|frame| frame.color_type == png::ColorType::Rgba)?;
    Some(egui::IconData { rgba, width: frame.width, height: frame.height })
}

impl ApplicationHandler<Repaint> for Shell {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some(launch) = self.launch.take() else { return };
        match OpenWindow::new(events, &self.context, launch) {
            Ok(open) => self.open = Some(open),
            Err(failure) => self.fail(events, failure),
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, Repaint(moment): Repaint) {
        self.next_frame = Some(self.next_frame.map_or(moment, |next| next.min(moment)));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match event {
            WindowEvent::Destroyed => events.exit(),
            WindowEvent::CloseRequested => {
                open.app.session.apply(Action::Quit);
                if open.app.session.is_over {
                    events.exit();
                }
                // The question about unsaved work has to be seen.
                open.window.set_minimized(false);
                open.window.request_redraw();
            }
            WindowEvent::RedrawRequested => match open.frame(events, &self.context) {
                Ok(()) if open.viewport.close_requested() => events.exit(),
                Ok(()) => {}
                Err(failure) => self.fail(events, failure),
            },
            event => {
                if let WindowEvent::Occluded(occluded) = event {
                    open.occluded = occluded;
                }
                if open.input.on_window_event(&open.window, &event).repaint {
                    open.window.request_redraw();
                }
            }
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if self.open.as_ref().is_some_and(|open| open.display.is_none()) {
            self.next_frame.get_or_insert_with(|| Instant::now() + recoveries::PAUSE);
        }
        let due = self.next_frame.take_if(|moment| *moment <= Instant::now());
        if let (Some(_), Some(open)) = (due, &self.open) {
            open.window.request_redraw();
        }
        events.set_control_flow(self.next_frame.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // Wayland needs the window and its clipboard gone before the loop is.
        self.open = None;
    }
}

impl Shell {
    fn fail(&mut self, events: &ActiveEventLoop, failure: WindowError) {
        self.failure = Some(failure);
        events.exit();
    }
}

impl OpenWindow {
    fn new(
        events: &ActiveEventLoop,
        context: &egui::Context,
        (start, gpu_options): (Start, GpuOptions),
    ) -> Result<Self, WindowError> {
        let folders = Folders::of_user();
        // The session reads these again, and tells the user if it cannot.
        let preferences = Preferences::read(&folders.preferences).unwrap_or_default();
        let monitor = events.primary_monitor().filter(|monitor| monitor.size().width > 0);
        let screen = monitor.map(|monitor| monitor.size().to_logical::<u32>(monitor.scale_factor()).into());
        let (size, is_maximized) = preferences.window_on(screen);
        let builder = egui::ViewportBuilder::default()
            .with_title("Holmberg")
            .with_app_id("holmberg")
            .with_icon(icon().unwrap_or_default())
            .with_inner_size(size.map(|side| side as f32))
            .with_maximized(is_maximized);
        let window = egui_winit::create_window(context, events, &builder);
        let window = Arc::new(window.map_err(|error| WindowError::Desktop(cause(&error)))?);
        let display = Display::new(events.owned_display_handle(), window.clone(), &gpu_options)?;
        let (scale, most) = (window.scale_factor() as f32, display.largest_side() as usize);
        let input = egui_winit::State::new(context.clone(), ViewportId::ROOT, &window, Some(scale), None, Some(most));
        let mut viewport = ViewportInfo::default();
        egui_winit::update_viewport_info(&mut viewport, context, &window, true);
        let app = App::new(context, display.gpu(), folders, start);
        let recoveries = Recoveries::starting_on(display.gpu().name());
        window.request_redraw();
        Ok(Self {
            app,
            display: Some(display),
            textures: TextureCopies::default(),
            input,
            viewport,
            window,
            gpu_options,
            recoveries,
            occluded: false,
        })
    }

    fn frame(&mut self, events: &ActiveEventLoop, context: &egui::Context) -> Result<(), WindowError> {
        let size = self.window.inner_size();
        if size.width == 0 || size.height == 0 || self.occluded || self.window.is_minimized() == Some(true) {
            return Ok(());
        }
        let (recoveries, is_free) = (&mut self.recoveries, self.app.session.has_recovered());
        if self
            .display
            .as_ref()
            .is_none_or(|display| display.gpu().is_lost() || recoveries.may_return(&display.gpu().name(), is_free))
        {
            self.recover(events)?;
        }
        let Some(display) = &mut self.display else { return Ok(()) };
        egui_winit::update_viewport_info(&mut self.viewport, context, &self.window, false);
        let mut input = self.input.take_egui_input(&self.window);
        self.input.egui_input_mut().events = typed_after_focus_moved(&mut input.events);
        if !self.input.egui_input().events.is_empty() {
            self.window.request_redraw();
        }
        input.viewports.insert(ViewportId::ROOT, self.viewport.clone());
        let mut output = context.run_ui(input, |ui| self.app.show(ui, display.picture_ids()));
        self.input.handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));
        if let Some(root) = output.viewport_output.remove(&ViewportId::ROOT) {
            egui_winit::process_viewport_commands(
                context,
                &mut self.viewport,
                root.commands,
                &self.window,
                &mut vec![],
            );
        }
        self.textures.follow(&output.textures_delta);
        if !display.paint(context, output, self.app.session.pictures.textures()) {
            context.request_repaint_after(Duration::from_millis(50));
        }
        Ok(())
    }

    /// Gets a new device, and has the session go on from its last checkpoint.
    fn recover(&mut self, events: &ActiveEventLoop) -> Result<(), WindowError> {
        // A window can have only one surface at a time.
        if let Some(Err(loss)) = self.display.take().map(|display| display.gpu().check()) {
            self.recoveries.note(loss.into());
        }
        if !self.recoveries.may_try(Instant::now())? {
            return Ok(());
        }
        match Display::new(events.owned_display_handle(), self.window.clone(), &self.gpu_options) {
            Ok(mut display) => {
                display.reload(&self.textures);
                self.app.session.recover(display.gpu());
                self.display = Some(display);
            }
            Err(refusal) => self.recoveries.note(refusal),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_that_follows_a_click_waits_a_frame() {
        let (pos, button, modifiers) = (egui::Pos2::ZERO, egui::PointerButton::Primary, egui::Modifiers::NONE);
        let click = |pressed| Event::PointerButton { pos, button, pressed, modifiers };
        let text = |text: &str| Event::Text(text.into());
        let mut events = vec![text("before"), click(true), click(false), text("after")];
        assert_eq!(typed_after_focus_moved(&mut events), [text("after")]);
        assert_eq!((typed_after_focus_moved(&mut events).len(), events.len()), (0, 3));
    }
}
