//! The cards as an AccessKit tree, for screen readers.

use std::sync::{Arc, Mutex, PoisonError};

use accesskit::{
    Action, ActionHandler, ActionRequest, ActivationHandler, DeactivationHandler, Node, NodeId, Rect, Role,
    TreeId, TreeInfo, TreeUpdate,
};

use super::Input;
use super::layout::Region;
use crate::mailbox::{Message, Poster};

const WINDOW: NodeId = NodeId(0);

/// What the platform's adapter calls, on a thread of its choosing.
#[derive(Clone)]
pub struct Bridge {
    poster: Poster,
    latest: Arc<Mutex<Option<TreeUpdate>>>,
}

impl Bridge {
    pub fn new(poster: Poster) -> Bridge {
        Bridge { poster, latest: Arc::default() }
    }

    pub(super) fn update(&self, regions: &[Region]) -> TreeUpdate {
        let mut nodes: Vec<(NodeId, Node)> = Vec::new();
        let (mut window, mut card) = (Node::new(Role::Window), None::<usize>);
        window.set_label("Beckon");
        for region in regions {
            match (region.role, card) {
                (Role::Group, _) | (_, None) => window.push_child(region.id()),
                (_, Some(card)) => nodes[card].1.push_child(region.id()),
            }
            if region.role == Role::Group {
                card = Some(nodes.len());
            }
            nodes.push((region.id(), node(region)));
        }
        let focused = regions.iter().rev().find(|region| region.is_focused).or(regions.first());
        nodes.push((WINDOW, window));
        let tree = TreeUpdate {
            nodes,
            tree: Some(TreeInfo::new(WINDOW)),
            tree_id: TreeId::ROOT,
            focus: focused.map_or(WINDOW, Region::id),
        };
        self.latest.lock().unwrap_or_else(PoisonError::into_inner).insert(tree).clone()
    }
}

fn node(region: &Region) -> Node {
    let (mut node, area) = (Node::new(region.role), region.area);
    if region.role == Role::Label {
        node.set_value(&*region.label)
    } else {
        node.set_label(&*region.label)
    }
    node.set_bounds(Rect::new(
        area.x.into(),
        area.y.into(),
        (area.x + area.width).into(),
        (area.y + area.height).into(),
    ));
    node.add_action(Action::Focus);
    if region.target.is_some() {
        node.add_action(Action::Click);
    }
    node
}

impl ActivationHandler for Bridge {
    fn request_initial_tree(&mut self) -> Option<TreeUpdate> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl ActionHandler for Bridge {
    fn do_action(&mut self, request: ActionRequest) {
        if request.action == Action::Click {
            self.poster.post(Message::Card(Input::Activated(request.target_node)));
        }
    }
}

impl DeactivationHandler for Bridge {
    fn deactivate_accessibility(&mut self) {}
}
