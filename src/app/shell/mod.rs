//! The desktop's side of the window: winit's events in, egui's frames out.
//!
//! The loop sleeps until an event or a request from egui wakes it, so a paused, still window draws nothing.

mod window;

use std::sync::Arc;
use std::time::Instant;

use egui_winit::accesskit_winit;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::WindowId;

use super::action::Action;
use super::{Start, WindowError, recoveries};
use crate::gpu::GpuOptions;
use window::{OpenWindow, cause};

/// What other threads send to the loop.
enum Message {
    /// Asks for a frame at this moment.
    Repaint(Instant),
    ScreenReader(accesskit_winit::WindowEvent),
}

impl From<accesskit_winit::Event> for Message {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::ScreenReader(event.window_event)
    }
}

struct Shell {
    context: egui::Context,
    proxy: EventLoopProxy<Message>,
    launch: Option<(Start, GpuOptions)>,
    open: Option<OpenWindow>,
    next_frame: Option<Instant>,
    failure: Option<WindowError>,
}

pub fn run(start: Start, gpu_options: GpuOptions) -> Result<(), WindowError> {
    let events = EventLoop::with_user_event().build().map_err(|error| WindowError::NoDisplay(cause(&error)))?;
    let context = egui::Context::default();
    context.add_font_provider(Arc::new(egui_system_font_provider::SystemFontProvider::new()));
    let proxy = events.create_proxy();
    context.set_request_repaint_callback(move |request| {
        if let Some(moment) = Instant::now().checked_add(request.delay) {
            // This fails only when the loop has ended.
            let _ = proxy.send_event(Message::Repaint(moment));
        }
    });
    let mut shell = Shell {
        context,
        proxy: events.create_proxy(),
        launch: Some((start, gpu_options)),
        open: None,
        next_frame: None,
        failure: None,
    };
    events.run_app(&mut shell).map_err(|error| WindowError::Desktop(cause(&error)))?;
    shell.failure.map_or(Ok(()), Err)
}

impl ApplicationHandler<Message> for Shell {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some(launch) = self.launch.take() else { return };
        match OpenWindow::new(events, &self.context, self.proxy.clone(), launch) {
            Ok(open) => self.open = Some(open),
            Err(failure) => self.fail(events, failure),
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, message: Message) {
        use accesskit_winit::WindowEvent::{AccessibilityDeactivated, ActionRequested, InitialTreeRequested};
        let moment = if let Message::Repaint(moment) = message { moment } else { Instant::now() };
        match (message, &mut self.open) {
            (Message::ScreenReader(InitialTreeRequested), _) => self.context.enable_accesskit(),
            (Message::ScreenReader(AccessibilityDeactivated), _) => self.context.disable_accesskit(),
            (Message::ScreenReader(ActionRequested(request)), Some(open)) => {
                open.input.on_accesskit_action_request(request)
            }
            _ => {}
        }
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
