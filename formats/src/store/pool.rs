//! `pool.json`: the tasks, variants and demonstrations that units are drawn from.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value};
use sim_core::duel::ids::sha256_hex;

use super::{canonical, parse, utf8};

#[derive(Deserialize)]
pub struct Pool {
    pub pool_id: String,
    pub tasks: BTreeMap<String, PoolEntry>,
    #[serde(default)]
    pub variants: BTreeMap<String, PoolEntry>,
    skills: BTreeMap<String, Value>,
}

/// A task, or a variant of one.
#[derive(Deserialize)]
pub struct PoolEntry {
    pub kind: Option<String>,
    pub base_task: Option<String>,
    instances: Option<Vec<u64>>,
    #[serde(default)]
    n_init: u16,
    #[serde(default)]
    pub demos: Vec<String>,
    #[serde(default)]
    pub demo_init_index: BTreeMap<String, Option<u64>>,
    pub max_steps: Option<u64>,
    #[serde(default)]
    meta: Value,
    params: Option<Map<String, Value>>,
    perturbation: Option<Map<String, Value>>,
}

impl Pool {
    /// Refuses a pool whose content is not what its id says, since that could accuse anyone.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let text = utf8(bytes)?;
        let pool: Self =
            parse(text.as_bytes()).map_err(|cause| format!("it is not a pool.json ({cause})"))?;
        let found = canonical::without_field(&text, "pool_id").map(sha256_hex);
        if found.as_ref() != Some(&pool.pool_id) {
            return Err(
                "its content does not hash to its pool_id, so it has been changed; fetch it again"
                    .into(),
            );
        }
        Ok(pool)
    }

    /// Sorted.
    pub fn eligible(&self, skill: &str, group: &str) -> Option<Vec<&str>> {
        let names = self.skills.get(skill)?[group]["eligible"].as_array()?;
        let mut names: Vec<_> = names.iter().map(Value::as_str).collect::<Option<_>>()?;
        names.sort_unstable();
        Some(names)
    }
}

impl PoolEntry {
    pub fn valid_instances(&self) -> Vec<u64> {
        self.instances.clone().unwrap_or_else(|| (0..self.n_init.into()).collect())
    }

    pub fn demo_angle_rad(&self, demo_id: &str) -> Option<f64> {
        self.meta["demo_angles"][demo_id].as_f64()
    }

    /// The parts of the perturbation that the pool fixes.
    pub fn fixed_perturbation(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.params.iter().chain(&self.perturbation).flatten()
    }
}
