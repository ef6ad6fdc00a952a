//! Frees large values without making play wait.

use std::{
    sync::{LazyLock, mpsc},
    thread::Builder,
};

static UNWANTED: LazyLock<mpsc::Sender<Box<dyn Send>>> = LazyLock::new(|| {
    let (sender, unwanted) = mpsc::channel();
    let _ = Builder::new().name("disposal".into()).spawn(|| {
        crate::lower_priority(5);
        unwanted.into_iter().for_each(drop)
    });
    sender
});

/// Drops a value on another thread, or here if none can be started.
pub fn drop_elsewhere(value: impl Send + 'static) {
    let _ = UNWANTED.send(Box::new(value));
}
