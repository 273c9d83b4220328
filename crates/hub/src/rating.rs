//! Rates each request, and keeps its full text for as long as its decision waits, and no longer.

use std::collections::HashMap;
use std::sync::Arc;

use beckon_core::action::{Action, Details};
use beckon_core::ids::DecisionId;
use beckon_core::request::{Request, Subject};
use beckon_core::session::Session;
use beckon_core::settings::Settings;
use beckon_core::text::visible;
use beckon_core::wording::{self, Ratings};
use beckon_protocol::messages::Response;
use beckon_protocol::paths::Paths;
use beckon_risk::{Places, Rater};

#[derive(Default)]
pub struct Requests {
    waiting: HashMap<DecisionId, Arc<Rated>>,
}

pub struct Rated {
    request: Request,
    ratings: Ratings,
    rater: Rater,
}

impl Requests {
    pub fn rate(
        &mut self,
        request: &Request,
        session: &Session,
        paths: &Paths,
        settings: &Settings,
    ) -> Ratings {
        let rater = rater(&request.cwd, session, paths, settings);
        let (action, offers) = match &request.subject {
            Subject::Permission { action, offers } => (Some(rater.rate(action)), &offers[..]),
            Subject::Plan { offers, .. } => (None, &offers[..]),
            Subject::Questions(_) | Subject::Form { .. } | Subject::Dialog => (None, &[][..]),
        };
        let offers = offers.iter().map(|offer| rater.rate_grants(&offer.grants)).collect();
        let ratings = Ratings { action, effect: None, offers };
        let rated = || Arc::new(Rated { request: request.clone(), ratings: ratings.clone(), rater });
        self.waiting.entry(request.id.clone()).or_insert_with(rated);
        ratings
    }

    pub fn get(&self, decision: &DecisionId) -> Option<Arc<Rated>> {
        self.waiting.get(decision).cloned()
    }

    pub fn forget(&mut self, decision: &DecisionId) {
        self.waiting.remove(decision);
    }
}

impl Rated {
    pub fn outline(&self) -> Response {
        let mut request = self.request.clone();
        if let Subject::Permission { action, .. } = &mut request.subject {
            *action = action.outline();
        }
        Response::Request { request, ratings: self.ratings.clone() }
    }

    /// Ready to show on any surface.
    pub fn details(&self) -> Details {
        let details = wording::details_without_action(&self.request.subject)
            .unwrap_or_else(|action| self.rater.details(action));
        let stakes = details.stakes.iter().map(|stake| visible(stake)).collect();
        Details { format: details.format, text: visible(&details.text), stakes }
    }
}

/// Of a call that may never ask. What Beckon cannot make out does not count against it.
pub fn of_call(action: &Action, cwd: &str, session: &Session, paths: &Paths, settings: &Settings) -> Ratings {
    let (action, effect) = rater(cwd, session, paths, settings).rate_recognised(action).unzip();
    Ratings { action, effect: effect.map(str::to_owned), offers: Vec::new() }
}

fn rater(cwd: &str, session: &Session, paths: &Paths, settings: &Settings) -> Rater {
    let project = session.facts.folder.clone().into();
    let places = Places { project, cwd: cwd.into(), home: paths.home.clone(), beckon: paths.folders() };
    Rater::new(places, &settings.risk)
}
