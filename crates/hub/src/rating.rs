//! Rates each request, and keeps its full text for as long as its decision waits, and no longer.

use std::collections::HashMap;
use std::sync::Arc;

use beckon_core::action::Details;
use beckon_core::ids::DecisionId;
use beckon_core::request::{Request, Subject};
use beckon_core::session::Session;
use beckon_core::settings::Settings;
use beckon_core::text::visible;
use beckon_core::wording::{self, Ratings};
use beckon_protocol::paths::Paths;
use beckon_risk::{Places, Rater};

#[derive(Default)]
pub struct Requests {
    waiting: HashMap<DecisionId, Arc<Rated>>,
}

pub struct Rated {
    subject: Subject,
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
        let places = Places {
            project: session.facts.folder.clone().into(),
            cwd: request.cwd.clone().into(),
            home: paths.home.clone(),
            beckon: paths.folders(),
        };
        let rater = Rater::new(places, &settings.risk);
        let (action, offers) = match &request.subject {
            Subject::Permission { action, offers } => (Some(rater.rate(action)), &offers[..]),
            Subject::Plan { offers, .. } => (None, &offers[..]),
            Subject::Questions(_) | Subject::Form { .. } | Subject::Dialog => (None, &[][..]),
        };
        let offers = offers.iter().map(|offer| rater.rate_grants(&offer.grants)).collect();
        let rated = || Arc::new(Rated { subject: request.subject.clone(), rater });
        self.waiting.entry(request.id.clone()).or_insert_with(rated);
        Ratings { action, offers }
    }

    pub fn get(&self, decision: &DecisionId) -> Option<Arc<Rated>> {
        self.waiting.get(decision).cloned()
    }

    pub fn forget(&mut self, decision: &DecisionId) {
        self.waiting.remove(decision);
    }
}

impl Rated {
    /// Ready to show on any surface.
    pub fn details(&self) -> Details {
        let details = wording::details_without_action(&self.subject)
            .unwrap_or_else(|action| self.rater.details(action));
        let stakes = details.stakes.iter().map(|stake| visible(stake)).collect();
        Details { format: details.format, text: visible(&details.text), stakes }
    }
}
