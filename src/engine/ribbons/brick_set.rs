//! A set of bricks whose members are found without a search.

/// Brick `64 * word + bit` is that bit of that word.
pub(super) struct BrickSet {
    bits: Vec<u64>,
    /// The first `count` of these are the words that are not 0.
    words: Vec<usize>,
    count: usize,
}

impl BrickSet {
    pub fn new(words: usize) -> BrickSet {
        BrickSet { bits: vec![0; words], words: vec![0; words + 1], count: 0 }
    }

    /// Has no branch, since none could be predicted.
    #[inline(always)]
    pub fn insert(&mut self, word: usize, bits: u64) {
        self.words[self.count] = word;
        self.count += usize::from((self.bits[word] == 0) & (bits != 0));
        self.bits[word] |= bits;
    }

    #[inline(always)]
    pub fn words(&self) -> impl Iterator<Item = (usize, u64)> {
        self.words[..self.count].iter().map(|&word| (word, self.bits[word]))
    }

    #[inline(always)]
    pub fn bricks(&self) -> impl Iterator<Item = usize> {
        let bricks = |(word, bits)| crate::base::set_bits(bits).map(move |bit| 64 * word + bit);
        self.words().flat_map(bricks)
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.words[..self.count].iter().for_each(|&word| self.bits[word] = 0);
        self.count = 0;
    }
}
