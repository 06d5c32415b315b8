//! Which commits and stints belong together: by pull request, else by branch, else by session.

use jiff::Timestamp;
use providers::Order;
use rustc_hash::FxHashMap;

use super::{Member, Piece, StintId};
use crate::extract::stints::{self, Stint};
use crate::git::{self, Routes};
use crate::query::commits::Authored;

/// How many later commits are searched for changes that a session left uncommitted.
const MAX_COMMITS_AHEAD: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key<'a> {
    PullRequest(u32),
    /// A branch that was merged without a pull request, by its place among the routes: its name may be used again.
    Merged(usize),
    Branch(&'a str),
    Session(&'a str),
    Commit(usize),
    Automated,
}

struct Grouping<'a> {
    members: &'a [&'a Member],
    commits: &'a [Authored],
    routes: &'a Routes,
    places: FxHashMap<&'a str, usize>,
    /// By branch, the places of its routes.
    branch_routes: FxHashMap<&'a str, Vec<usize>>,
    /// By branch, the pull requests that sessions tell of, with when they did.
    told: FxHashMap<&'a str, Vec<(Timestamp, u32)>>,
    /// The open branches on which a session made a commit that git gives to another.
    sharing: Vec<&'a str>,
}

/// Every stint and every commit is in exactly one piece, and so is each merged route.
///
/// `files_of` gives the sorted files of the commit with a hash.
pub fn group<'a>(
    members: &'a [&'a Member],
    commits: &'a [Authored],
    routes: &'a Routes,
    own_merged_routes: &[usize],
    files_of: &mut dyn FnMut(&str) -> Vec<String>,
) -> Vec<Piece<'a>> {
    let grouping = Grouping::new(members, commits, routes);
    let commit_keys: Vec<Key> = (0..commits.len()).map(|place| grouping.key_of_commit(place)).collect();
    let mut keys: Vec<Vec<Option<Key>>> = members.iter().map(|member| vec![None; member.stints.len()]).collect();
    for (authored, key) in commits.iter().zip(&commit_keys) {
        if let Some(id) = grouping.stint_of(authored).filter(|_| !authored.commit.is_merge()) {
            keys[id.member][id.stint].get_or_insert(*key);
        }
    }
    let mut committed_elsewhere = Vec::new();
    for (member, keys) in members.iter().zip(&mut keys) {
        grouping.place_work(member, keys);
        committed_elsewhere.extend(grouping.follow_changes(member, keys, &commit_keys, files_of));
    }
    // The latest first, as a plan takes the key of the session that carried it out.
    for place in (0..members.len()).rev() {
        grouping.place_talk(place, &mut keys);
    }
    let mut pieces = grouping.collect(&keys, &commit_keys);
    for (key, piece) in &mut pieces {
        piece.committed_elsewhere = committed_elsewhere.iter().rfind(|(own, _)| own == key).map(|(_, at)| *at);
    }
    for key in own_merged_routes.iter().filter_map(|place| grouping.key_of_route(*place, Timestamp::MIN)) {
        if !pieces.iter().any(|(known, _)| *known == key) {
            pieces.push((key, grouping.empty_piece(key)));
        }
    }
    pieces.into_iter().map(|(_, piece)| piece.measured(files_of)).collect()
}

impl<'a> Grouping<'a> {
    fn new(members: &'a [&'a Member], commits: &'a [Authored], routes: &'a Routes) -> Self {
        let places = members.iter().enumerate().map(|(place, member)| (member.session.id.as_str(), place)).collect();
        let (branch_routes, told, sharing) = Default::default();
        let mut grouping = Self { members, commits, routes, places, branch_routes, told, sharing };
        for (place, route) in routes.all.iter().enumerate() {
            if let Some(branch) = &route.branch {
                grouping.branch_routes.entry(branch).or_default().push(place);
            }
        }
        for stint in members.iter().flat_map(|member| &member.stints) {
            for pull_request in &stint.pull_requests {
                let branch = pull_request.branch.as_deref().or(stint.branch.as_deref());
                grouping.tell(branch, pull_request.at, pull_request.number);
            }
            for squash in stint.subjects.iter().filter_map(|subject| routes.squash_of(subject, stint.start)) {
                grouping.tell(stint.branch.as_deref(), stint.start, routes.all[squash].pull_request);
            }
        }
        // A squash does not name its branch, but the session that wrote it was on that branch.
        for authored in commits {
            let squash = routes.route_of(&authored.commit).filter(|route| route.branch.is_none());
            if let Some((route, id)) = squash.zip(grouping.stint_of(authored)) {
                let stint = grouping.stint(id);
                grouping.tell(stint.branch.as_deref(), stint.start, route.pull_request);
            }
        }
        for authored in commits {
            let branch = grouping.stint_of(authored).and_then(|id| grouping.stint(id).branch.as_deref());
            let is_new = |branch: &&str| !grouping.sharing.contains(branch);
            grouping
                .sharing
                .extend(branch.filter(is_new).filter(|own| routes.also_on(&authored.commit, own).is_some()));
        }
        grouping
    }

    fn tell(&mut self, branch: Option<&'a str>, at: Timestamp, number: Option<u32>) {
        let (Some(branch), Some(number)) = (branch, number) else { return };
        let git_names_its_branch = self.routes.numbered(number).is_some_and(|route| route.branch.is_some());
        let is_told = self.told.values().flatten().any(|(_, told)| *told == number);
        if !self.routes.is_trunk(branch) && !git_names_its_branch && !is_told {
            self.told.entry(branch).or_default().push((at, number));
        }
    }

    fn stint(&self, id: StintId) -> &'a Stint {
        &self.members[id.member].stints[id.stint]
    }

    /// The stint that made a commit, if it is in the window.
    fn stint_of(&self, authored: &Authored) -> Option<StintId> {
        let author = authored.writer()?;
        let member = *self.places.get(author.session.id.as_str())?;
        let stints = &self.members[member].stints;
        (author.at >= stints[0].start).then(|| StintId { member, stint: stints::at(stints, author.at) })
    }

    fn key_of_route(&self, place: usize, at: Timestamp) -> Option<Key<'a>> {
        let route = &self.routes.all[place];
        match (route.pull_request, route.merged) {
            (Some(number), _) => Some(Key::PullRequest(number)),
            (None, Some(_)) => Some(Key::Merged(place)),
            (None, None) => self.key_of_branch(route.branch.as_deref()?, at),
        }
    }

    /// What a branch stood for at a time. `None` for a trunk, and for a branch whose work had been merged by then.
    fn key_of_branch(&self, branch: &'a str, at: Timestamp) -> Option<Key<'a>> {
        if self.routes.is_trunk(branch) {
            return None;
        }
        let routes = self.branch_routes.get(branch).map_or(&[][..], Vec::as_slice);
        let merged_later =
            routes.iter().find(|place| self.routes.all[**place].merged.is_some_and(|merged| merged >= at));
        if let Some(place) = merged_later {
            return self.key_of_route(*place, at);
        }
        let told = self.told.get(branch).map_or(&[][..], Vec::as_slice);
        let was_merged = |number| self.routes.numbered(number).is_some_and(|route| route.merged < Some(at));
        match told.iter().filter(|(_, number)| !was_merged(*number)).min() {
            Some((_, number)) => Some(Key::PullRequest(*number)),
            None if routes.iter().any(|place| self.routes.all[*place].merged.is_none()) => Some(Key::Branch(branch)),
            None if routes.is_empty() && told.is_empty() => Some(Key::Branch(branch)),
            None => None,
        }
    }

    fn key_of_stint(&self, stint: &'a Stint) -> Option<Key<'a>> {
        self.key_of_branch(stint.branch.as_deref()?, stint.start)
    }

    /// A fork goes on with the work of its origin.
    fn key_of_session(&self, member: &'a Member) -> Key<'a> {
        Key::Session(member.forked_from.as_deref().unwrap_or(&member.session.id))
    }

    fn key_of_commit(&self, place: usize) -> Key<'a> {
        let authored = &self.commits[place];
        let shared = self.sharing.iter().find_map(|branch| self.routes.also_on(&authored.commit, branch));
        let route = shared.or(self.routes.of(&authored.commit));
        let by_route = route.and_then(|route| self.key_of_route(route, authored.commit.authored));
        let by_stint = || {
            let id = self.stint_of(authored)?;
            Some(self.key_of_stint(self.stint(id)).unwrap_or(self.key_of_session(self.members[id.member])))
        };
        let by_session = || Some(Key::Session(&authored.writer()?.session.id));
        by_route.or_else(by_stint).or_else(by_session).unwrap_or(Key::Commit(place))
    }

    /// Stints that delivered something, and those that led up to them.
    fn place_work(&self, member: &'a Member, keys: &mut [Option<Key<'a>>]) {
        let mut next: Option<(Key, Option<&str>)> = None;
        for (stint, key) in member.stints.iter().zip(keys).rev() {
            let opened =
                stint.pull_requests.iter().find(|pull_request| pull_request.is_opened).and_then(|opened| opened.number);
            if key.is_none() && stint.has_delivered() {
                *key = opened.map(Key::PullRequest).or(self.key_of_stint(stint)).or(Some(self.key_of_session(member)));
            }
            match *key {
                Some(own) => next = Some((own, stint.branch.as_deref())),
                None => {
                    let on_same_branch =
                        next.filter(|(_, branch)| *branch == stint.branch.as_deref()).map(|(key, _)| key);
                    let by_branch = self.key_of_stint(stint).filter(|_| stint.has_changes());
                    // Work often starts on the trunk, and gets its branch when it is committed.
                    *key = on_same_branch.or(by_branch).or(next.map(|(key, _)| key));
                }
            }
        }
    }

    /// Changes that the session left uncommitted go with the next commit of their files, if that has no edits of its
    /// own to show. Gives the keys of those that went into another piece's commit.
    fn follow_changes(
        &self,
        member: &'a Member,
        keys: &mut [Option<Key<'a>>],
        commit_keys: &[Key<'a>],
        files_of: &mut dyn FnMut(&str) -> Vec<String>,
    ) -> Vec<(Key<'a>, Timestamp)> {
        let mut committed_elsewhere = Vec::new();
        for (stint, key) in member.stints.iter().zip(keys) {
            let Some(changed) = stint.last_change else { continue };
            if key.is_some_and(|key| commit_keys.contains(&key)) {
                continue;
            }
            let later = self.commits.partition_point(|authored| authored.commit.authored < changed);
            let holds_most = |place: &usize| {
                let files = files_of(&self.commits[*place].commit.hash);
                stint.files.iter().filter(|file| git::is_among_files(file, &files)).count() * 2 >= stint.files.len()
            };
            let own = key.unwrap_or(self.key_of_session(member));
            let Some(place) = (later..self.commits.len()).take(MAX_COMMITS_AHEAD).find(holds_most) else {
                *key = Some(own);
                continue;
            };
            let has_own_edits = self.stint_of(&self.commits[place]).is_some_and(|id| {
                let author = &self.members[id.member];
                author.stints[..=id.stint].iter().any(Stint::has_changes)
            });
            if has_own_edits && matches!(commit_keys[place], Key::Session(_)) {
                committed_elsewhere.push((own, self.commits[place].commit.authored));
                *key = Some(own);
            } else {
                *key = Some(commit_keys[place]);
            }
        }
        committed_elsewhere
    }

    /// Stints that changed nothing go with the work around them.
    fn place_talk(&self, place: usize, keys: &mut [Vec<Option<Key<'a>>>]) {
        let member = self.members[place];
        if member.is_automated && !member.has_changes() && keys[place].iter().all(Option::is_none) {
            return keys[place].fill(Some(Key::Automated));
        }
        let successor = member.continued_in.as_deref().and_then(|id| self.places.get(id));
        let mut next = successor.and_then(|successor| keys[*successor][0]);
        for key in keys[place].iter_mut().rev() {
            *key = key.or(next);
            next = *key;
        }
        let mut previous = None;
        for (stint, key) in member.stints.iter().zip(&mut keys[place]) {
            *key = key.or(previous).or(self.key_of_stint(stint)).or(Some(self.key_of_session(member)));
            previous = *key;
        }
    }

    fn collect(&self, keys: &[Vec<Option<Key<'a>>>], commit_keys: &[Key<'a>]) -> Vec<(Key<'a>, Piece<'a>)> {
        let mut pieces: Vec<(Key, Piece)> = Vec::new();
        let mut places: FxHashMap<Key, usize> = FxHashMap::default();
        let mut place_of = |key: Key<'a>, pieces: &mut Vec<(Key<'a>, Piece<'a>)>| {
            *places.entry(key).or_insert_with(|| {
                pieces.push((key, self.empty_piece(key)));
                pieces.len() - 1
            })
        };
        for (member, keys) in keys.iter().enumerate() {
            for (stint, key) in keys.iter().enumerate().filter_map(|(stint, key)| Some((stint, (*key)?))) {
                let id = StintId { member, stint };
                let place = place_of(key, &mut pieces);
                pieces[place].1.stints.push((id, self.stint(id)));
            }
        }
        for (authored, key) in self.commits.iter().zip(commit_keys) {
            let place = place_of(*key, &mut pieces);
            pieces[place].1.commits.push(authored);
        }
        for (_, piece) in &mut pieces {
            piece.stints.order_by_key(|(_, stint)| stint.start);
            piece.nearest_route = piece.route.or_else(|| self.routes.route_of(&piece.commits.first()?.commit));
        }
        pieces
    }

    fn empty_piece(&self, key: Key<'a>) -> Piece<'a> {
        match key {
            Key::PullRequest(number) => {
                let route = self.routes.numbered(number);
                let told = self.told.iter().find(|(_, told)| told.iter().any(|(_, told)| *told == number));
                let branch = route.and_then(|route| route.branch.as_deref()).or(told.map(|(branch, _)| *branch));
                Piece { pull_request: Some(number), route, branch, ..Piece::default() }
            }
            Key::Merged(place) => {
                let route = &self.routes.all[place];
                Piece { route: Some(route), branch: route.branch.as_deref(), ..Piece::default() }
            }
            Key::Branch(branch) => Piece { branch: Some(branch), ..Piece::default() },
            Key::Automated => Piece { is_automated: true, ..Piece::default() },
            Key::Session(_) | Key::Commit(_) => Piece::default(),
        }
    }
}
