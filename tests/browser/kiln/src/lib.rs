//! A pack that works. Its examples are later builds that do not, for the admin page to show.

mod stoking;

use mudhost_pack_api::prelude::*;
use stoking::register;

export_pack!(register);
