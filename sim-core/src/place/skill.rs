//! Whether a task is in the duel's skill: one grasp, one place, nothing else.

use super::goal::{Atom, Goal};
use super::judge::Judgement;
use super::rule::Rule;
use crate::scene::Track;

/// `None` if it is in the skill. `wording` is the task's name and instruction, since a goal does
/// not tell a push from a placement.
pub fn why_outside_the_skill(
    goal: &Goal,
    rule: &Rule,
    judgement: &Judgement,
    track: &Track,
    wording: &str,
) -> Option<&'static str> {
    let clauses = || rule.clauses.iter().enumerate();
    let mut placements =
        clauses().filter(|(_, clause)| clause.object.is_some() && clause.target.is_some());
    let Some((_, placement)) = placements.next() else { return Some("nothing is to be placed") };
    if placements.next().is_some() {
        Some("it chains placements")
    } else if clauses()
        .any(|(at, clause)| clause.object.is_none() && !judgement.clause_holds(at, 0))
    {
        Some("it also works a drawer, door or knob")
    } else if placement.atom.predicate == "in"
        && starts_shut(&placement.atom.names[1], placement.target?, goal, track)
    {
        Some("a drawer or door has to be opened first")
    } else if wording
        .split(|c: char| !c.is_alphabetic())
        .any(|word| word.eq_ignore_ascii_case("push"))
    {
        Some("the object is pushed, not grasped")
    } else {
        None
    }
}

/// A drawer's region opens with the drawer, and a microwave's with the microwave.
fn starts_shut(region: &str, body: usize, goal: &Goal, track: &Track) -> bool {
    let bodies = &track.model().bodies;
    let owner = bodies[bodies[body].root].name.trim_end_matches("_main");
    let is_open = [region, owner].into_iter().find_map(|name| {
        let atoms = Atom::of_words(["open", name].into_iter()).into_iter().collect();
        let rule = Rule::bind(&Goal { atoms, ..goal.clone() }, track.model()).ok()?;
        Some(rule.clauses[0].conditions[0].read(track, 0).holds)
    });
    is_open == Some(false)
}
