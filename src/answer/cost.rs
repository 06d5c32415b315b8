//! What work cost. An estimate and what the agents recorded are never added to each other.

use serde::{Deserialize, Serialize};

use crate::extract::spend::Spend;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cost {
    /// At API list prices.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimated_cost_usd: Option<f64>,
    /// The estimate leaves out responses that have no price.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub estimate_is_partial: bool,
    /// What the agents recorded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost_usd: Option<f64>,
    /// They recorded nothing for some of the responses.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cost_is_partial: bool,
}

impl From<&Spend> for Cost {
    fn from(spend: &Spend) -> Self {
        Self {
            estimated_cost_usd: spend.estimated_usd.map(Self::rounded),
            estimate_is_partial: spend.estimated_usd.is_some() && !spend.unpriced.is_empty(),
            cost_usd: spend.recorded_usd.map(Self::rounded),
            cost_is_partial: spend.recorded_usd.is_some() && spend.has_unrecorded,
        }
    }
}

impl Cost {
    /// Sums of prices are inexact, and the noise is not worth a model's bytes.
    pub fn rounded(usd: f64) -> f64 {
        (usd * 1e7).round() / 1e7
    }
}
