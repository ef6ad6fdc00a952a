//! Running a subtree that data names.

use super::{World, ignore, sure};
use crate::{Entity, Outcome, abi::description::Request, fail};

impl World {
    /// Runs a subtree, by its full key. Each of its `params` is the entity of that name in `with`,
    /// and it need not take them all. `actor` is who it runs for, and is told why a branch of a
    /// `fallback` fails. If the tree fails, all that it did is undone and its refusal is returned.
    ///
    /// It has its own author's authority, whoever names it. So take the
    /// key only from what builders cannot write, such as a `private` and `reserved` component.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// fn spin(world: &mut World, player: Entity, wheel: Entity) -> Outcome {
    ///     world.run_tree("fair:grand-prize", player, &[("self", wheel), ("winner", player)])
    /// }
    /// ```
    #[track_caller]
    pub fn run_tree(&mut self, key: &str, actor: Entity, with: &[(&str, Entity)]) -> Outcome {
        self.request(Request::RunTree { key, actor, with: with.into() }, ignore)?.map_or(fail(), Ok)
    }

    /// Why [`World::run_tree`] would be a fault with entities of these names: there is no such
    /// subtree, or it has other `params`. Nothing is run.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # #[derive(Component, Serialize, Deserialize)] struct Wheel { prize: String }
    /// fn check_prize(world: &mut World, checked: &mut Event<DataChecked>) -> Outcome {
    ///     if let Some(Wheel { prize }) = world.get(checked.entity) {
    ///         checked.problems.extend(world.tree_problem(&prize, &["self", "winner"]));
    ///     }
    ///     Ok(())
    /// }
    /// ```
    pub fn tree_problem(&self, key: &str, with: &[&str]) -> Option<String> {
        let request = Request::TreeProblem { key, with: with.into() };
        sure(self.request(request, |why| String::from_utf8_lossy(why).into()))
    }
}
