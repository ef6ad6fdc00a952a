//! A bug of the host's own that some data file sets off must not end the world host: no build
//! would be to blame, and the next world host would read the same file.

use std::panic::{AssertUnwindSafe, catch_unwind};

/// The caller rolls back after an error. The panic itself has gone to the log.
pub fn contain<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work))
        .map_err(|_| "the host panicked, which is a bug in mudhost; its log has the place".into())
}
