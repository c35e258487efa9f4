//! The window once it is open: one frame of it, and a new device after a loss.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Event, Key, ViewportId, ViewportInfo};
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::Window;

use super::Message;
use crate::app::display::{Display, TextureCopies};
use crate::app::recoveries::Recoveries;
use crate::app::store::{Folders, Preferences};
use crate::app::{App, Start, WindowError};
use crate::gpu::GpuOptions;

pub(super) struct OpenWindow {
    // The app goes first when this is dropped, so that its threads leave the GPU before the surface does.
    pub app: App,
    /// `None` from the loss of a device until there is a new one.
    pub display: Option<Display>,
    textures: TextureCopies,
    pub input: egui_winit::State,
    pub viewport: ViewportInfo,
    pub window: Arc<Window>,
    gpu_options: GpuOptions,
    recoveries: Recoveries,
    pub occluded: bool,
}

/// winit's message, without the line of its own source that it starts with.
pub(super) fn cause(error: &impl std::fmt::Display) -> String {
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
        png::Decoder::new(std::io::Cursor::new(include_bytes!("../../../assets/icon.png"))).read_info().ok()?;
    let mut rgba = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut rgba).ok().filter(|frame| frame.color_type == png::ColorType::Rgba)?;
    Some(egui::IconData { rgba, width: frame.width, height: frame.height })
}

impl OpenWindow {
    pub fn new(
        events: &ActiveEventLoop,
        context: &egui::Context,
        proxy: EventLoopProxy<Message>,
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
            .with_maximized(is_maximized)
            .with_visible(false);
        let window = egui_winit::create_window(context, events, &builder);
        let window = Arc::new(window.map_err(|error| WindowError::Desktop(cause(&error)))?);
        let display = Display::new(events.owned_display_handle(), window.clone(), &gpu_options)?;
        let (scale, most) = (window.scale_factor() as f32, display.largest_side() as usize);
        let mut input =
            egui_winit::State::new(context.clone(), ViewportId::ROOT, &window, Some(scale), None, Some(most));
        // A screen reader must be told of a window before it shows.
        input.init_accesskit(events, &window, proxy);
        window.set_visible(true);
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

    pub fn frame(&mut self, events: &ActiveEventLoop, context: &egui::Context) -> Result<(), WindowError> {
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
