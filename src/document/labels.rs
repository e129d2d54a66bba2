//! The words that a file gives its variants, sides and metrics, for reports to use in place of their names.

use super::{Node, Scenario, Variant};

impl Scenario {
    /// The metric that answers its title, if it names one.
    pub fn answer(&self) -> Option<&Node> {
        self.settings.get("answer")
    }

    pub fn is_answer(&self, metric: &str) -> bool {
        self.answer().and_then(Node::as_str) == Some(metric)
    }
}

impl Variant {
    pub fn side_label(&self, side: &str) -> Option<&str> {
        let label = self.merged.get("battle")?.get("sides")?.get(side)?.get("label")?;
        text(label).filter(|_| !self.document.unit_fields.contains_key("label"))
    }

    /// A rule set's `[labels]` are for its outcomes, and say nothing of a declared metric that has the same name.
    pub fn metric_label(&self, metric: &str) -> Option<&str> {
        let declared = self.merged.get("metrics").and_then(|metrics| metrics.get(metric));
        let listed = self.merged.get("labels").and_then(|labels| labels.get(metric));
        let listed = listed.filter(|label| declared.is_none() || !label.place.source.built_in);
        // A rule set's label is not true of a metric whose value the user has replaced.
        let is_stale = |label: &&Node| {
            let value = declared.and_then(|metric| metric.get("value"));
            label.place.source.built_in && value.is_some_and(|value| !value.place.source.built_in)
        };
        text(listed.or_else(|| declared?.get("label").filter(|label| !is_stale(label)))?)
    }
}

/// A blank label is none.
pub(super) fn text(label: &Node) -> Option<&str> {
    label.as_str().map(str::trim).filter(|label| !label.is_empty())
}
