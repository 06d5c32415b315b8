//! Work on a list with all cores.
//!
//! Each chain of rayon's adapters is compiled for itself, which came to an eighth of this crate's code. These share one.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

/// The results are in the order of the items.
pub fn filter_map<'i, T: Sync, R: Send>(items: &'i [T], work: impl Fn(&'i T) -> Option<R> + Sync) -> Vec<R> {
    let results: Vec<Mutex<Option<R>>> = items.iter().map(|_| Mutex::new(None)).collect();
    each_place(items.len(), &|place| {
        let result = work(&items[place]);
        *results[place].lock().unwrap_or_else(PoisonError::into_inner) = result;
    });
    results.into_iter().filter_map(|result| result.into_inner().unwrap_or_else(PoisonError::into_inner)).collect()
}

pub fn map<'i, T: Sync, R: Send>(items: &'i [T], work: impl Fn(&'i T) -> R + Sync) -> Vec<R> {
    filter_map(items, |item| Some(work(item)))
}

fn each_place(count: usize, work: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().for_each(work);
}

/// Starts on each place in its turn, up to the first that is not wanted.
pub fn in_turn(count: usize, is_wanted: &(dyn Fn(usize) -> bool + Sync), work: &(dyn Fn(usize) + Sync)) {
    (0..count).take_while(|place| is_wanted(*place)).par_bridge().for_each(work);
}
