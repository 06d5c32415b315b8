//! The part of a list that was asked for.

use super::{Context, Draft, keys};
use crate::answer::Answer;
use crate::reply::Paging;
use crate::sentences::{Empty, Sentence};

#[derive(Clone, Copy)]
pub struct Page {
    pub offset: usize,
    pub limit: usize,
}

impl Context<'_> {
    pub fn page(&self, default_limit: usize) -> Page {
        Page {
            offset: self.arguments.get(&keys::OFFSET).unwrap_or(0),
            limit: self.arguments.get(&keys::LIMIT).unwrap_or(default_limit),
        }
    }

    /// As [`Self::page`], without more items than could fit the budget if each took only `item_bytes`.
    pub fn affordable_page(&self, default_limit: usize, item_bytes: usize) -> Page {
        let mut page = self.page(default_limit);
        if let Some(budget) = self.budget {
            page.limit = page.limit.min(budget / item_bytes);
        }
        page
    }
}

impl Page {
    /// How many items to find, so that it is also known whether more follow.
    pub fn wanted(self) -> usize {
        self.offset.saturating_add(self.limit).saturating_add(1)
    }

    /// The page's items, and the offset of the next page.
    pub fn cut<T>(self, items: impl IntoIterator<Item = T>) -> (Vec<T>, Option<usize>) {
        let mut rest = items.into_iter().skip(self.offset);
        let page: Vec<T> = rest.by_ref().take(self.limit).collect();
        let has_more = page.len() == self.limit && rest.next().is_some();
        let next_offset = has_more.then(|| self.offset + page.len());
        (page, next_offset)
    }

    /// An answer whose main list is this page of `items`, in these JSON fields one after another.
    pub fn draft<T, S: Sentence + 'static>(
        self,
        fields: &'static [&'static str],
        items: impl IntoIterator<Item = T>,
        answer: impl FnOnce(Vec<T>) -> Answer,
        hint: impl FnOnce() -> S,
    ) -> Draft {
        let (items, next_offset) = self.cut(items);
        let is_empty = items.is_empty();
        let draft = Draft::new(answer(items)).paged(Paging::of(fields, self.offset), next_offset);
        if self.offset > 0 {
            draft.hint_if(is_empty, || Empty::AtOffset(self.offset))
        } else {
            draft.hint_if(is_empty, hint)
        }
    }
}
