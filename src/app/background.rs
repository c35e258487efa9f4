//! A task that goes on beside the window: on a thread of its own, or in a page's event loop.

use std::time::Duration;

cfg_select! {
    target_family = "wasm" => {
        pub struct Background;

        impl Background {
            pub fn start(task: impl AsyncFnOnce() + Send + 'static) -> Self {
                wasm_bindgen_futures::spawn_local(async move { task().await });
                Self
            }

            /// A panic ends the whole page, which says so itself.
            pub fn panic(&mut self) -> Option<String> {
                None
            }

            pub fn wait(&self, _: Duration) {}
        }

        /// Lets the page take input and draw, and waits for as long as its tab is hidden.
        pub async fn give_way() {
            crate::page::pause(0).await;
        }
    }
    _ => {
        pub struct Background(Option<std::thread::JoinHandle<()>>);

        impl Background {
            pub fn start(task: impl AsyncFnOnce() + Send + 'static) -> Self {
                Self(Some(std::thread::spawn(move || pollster::block_on(task()))))
            }

            /// Waits for the task to end, and gives its message if it has panicked. It does so once.
            pub fn panic(&mut self) -> Option<String> {
                let panic = self.0.take()?.join().err()?;
                let text = panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
                Some(text.unwrap_or("no reason given").to_owned())
            }

            /// Waits for the task to end, but no longer than `most`.
            pub fn wait(&self, most: Duration) {
                let start = std::time::Instant::now();
                while self.0.as_ref().is_some_and(|thread| !thread.is_finished()) && start.elapsed() < most {
                    std::thread::sleep(Duration::from_millis(5));
                }
            }
        }

        pub async fn give_way() {}
    }
}
