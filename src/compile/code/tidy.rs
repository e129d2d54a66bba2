//! Finishes a function: drops what is never run or never read, shortens chains of jumps, and adds it to the program.

use super::body::{Body, LabelInfo};
use super::interned::Counted;
use crate::compile::pass::Pass;
use crate::program::op::{Op, Pc};

/// A jump that leads to a jump is followed this far, which also ends a cycle.
const MOST_HOPS: usize = 16;

impl Pass<'_> {
    /// Keeps the function that has been written for `append_all`, and gives its index in what that returns.
    pub fn finish(&mut self) -> u32 {
        self.bodies.push(self.body.clone());
        self.bodies.len() as u32 - 1
    }

    /// Gives where each function starts.
    pub fn append_all(&mut self) -> Vec<Pc> {
        let most = self.bodies.iter().map(|body| body.code.len()).sum();
        self.code.reserve(most);
        self.spots.reserve(most);
        std::mem::take(&mut self.bodies).into_iter().map(|body| self.append(body)).collect()
    }

    fn append(&mut self, mut body: Body) -> Pc {
        let entry = self.code.len();
        let mut keep: Vec<bool> =
            body.code.iter().map(|op| !op.idle_result().is_some_and(|to| self.cells.is_unread(to))).collect();
        let place = |label: &LabelInfo| if label.is_used() { final_target(&body, &keep, label.at) } else { 0 };
        let places: Vec<Pc> = body.labels.iter().map(place).collect();
        self.retarget(&mut body, |label| places[label as usize]);
        for at in 0..body.code.len() {
            if let Op::Jump { go } = body.code[at]
                && let Some(&give @ Op::Return { .. }) = body.code.get(go as usize)
            {
                body.code[at] = give;
            }
        }
        let is_jump_target = self.drop_unreachable(&body, &mut keep);
        let mut next_kept = body.code.len();
        for at in (0..body.code.len()).rev() {
            let op = &mut body.code[at];
            keep[at] &=
                !(op.go_mut().is_some_and(|go| (at + 1..=next_kept).contains(&(*go as usize))) && op.only_tests());
            next_kept = if keep[at] { at } else { next_kept };
        }
        self.merge_counts(&mut body, &mut keep, &is_jump_target);

        let kept_before =
            keep.iter().scan(entry as Pc, |next, &kept| Some(std::mem::replace(next, *next + Pc::from(kept))));
        let moved_to: Vec<Pc> = kept_before.collect();
        // Only an instruction that is dropped can jump past the end.
        self.retarget(&mut body, |at| moved_to.get(at as usize).copied().unwrap_or(0));
        for ((op, spot), _) in body.code.into_iter().zip(body.spots).zip(keep).filter(|&(_, kept)| kept) {
            self.code.push(op);
            self.spots.push(spot);
        }
        entry as Pc
    }

    fn retarget(&mut self, body: &mut Body, to: impl Fn(Pc) -> Pc) {
        body.code.iter_mut().filter_map(Op::go_mut).for_each(|go| *go = to(*go));
        for &table in &body.tables {
            self.tables.tables[table as usize].rows.iter_mut().for_each(|row| row.go = to(row.go));
        }
    }

    /// Gives which instructions are the target of a jump.
    fn drop_unreachable(&self, body: &Body, keep: &mut [bool]) -> Vec<bool> {
        let (mut reached, mut is_jump_target) = (vec![false; keep.len()], vec![false; keep.len()]);
        let mut to_visit = vec![0];
        while let Some(mut at) = to_visit.pop() {
            while !std::mem::replace(&mut reached[at], true) {
                let op = body.code[at];
                let mut jump = |go: Pc| {
                    is_jump_target[go as usize] = true;
                    to_visit.push(go as usize);
                };
                if let Some(go) = op.go() {
                    jump(go);
                } else if let Op::Row { table, .. } = op {
                    self.tables.tables[table as usize].rows.iter().for_each(|row| jump(row.go));
                }
                at += usize::from(op.falls_through());
            }
        }
        keep.iter_mut().zip(reached).for_each(|(kept, reached)| *kept &= reached);
        is_jump_target
    }

    /// Rules that always fire together are counted by one instruction.
    fn merge_counts(&mut self, body: &mut Body, keep: &mut [bool], is_jump_target: &[bool]) {
        let mut run: Vec<(usize, u32)> = Vec::new();
        for at in 0..=body.code.len() {
            let op = body.code.get(at).copied();
            let goes_on = |op: Op| {
                !is_jump_target[at] && (!keep[at] || op.idle_result().is_some() || matches!(op, Op::Count { .. }))
            };
            if !run.is_empty() && !op.is_some_and(goes_on) {
                if let [(first, _), rest @ ..] = &run[..]
                    && !rest.is_empty()
                {
                    let event = self.counter(Counted::Together(run.iter().map(|&(_, event)| event).collect()));
                    body.code[*first] = Op::Count { event };
                    rest.iter().for_each(|&(at, _)| keep[at] = false);
                }
                run.clear();
            }
            if let Some(Op::Count { event }) = op.filter(|_| keep[at]) {
                run.push((at, event));
            }
        }
    }
}

/// Where a jump to `at` really leads.
fn final_target(body: &Body, keep: &[bool], mut at: usize) -> Pc {
    for _ in 0..MOST_HOPS {
        at += keep.iter().skip(at).take_while(|&&kept| !kept).count();
        match body.code.get(at) {
            Some(&Op::Jump { go }) => at = body.labels[go as usize].at,
            _ => break,
        }
    }
    at as Pc
}
