//! Rust's usual allocator, with two changes. It asks for memory in large steps, since V8 is slow to grow a memory and
//! every run starts with a new one. And it keeps a few small blocks at hand, since kernels make and drop one for each row.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::UnsafeCell;
use std::ptr::{copy_nonoverlapping, null_mut};

use dlmalloc::Dlmalloc;

const STEP_BYTES: usize = 8 << 20;
/// Small blocks are a whole number of these.
const UNIT_BYTES: usize = 16;
const MOST_UNITS: usize = 32;
const SPARES_OF_A_KIND: usize = 15;

#[derive(Clone, Copy)]
struct Spares {
    count: usize,
    blocks: [*mut u8; SPARES_OF_A_KIND],
}

struct Blocks {
    source: Dlmalloc,
    /// By size, and then by whether they are aligned to a whole unit or to half of one.
    spares: [[Spares; 2]; MOST_UNITS + 1],
}

struct Heap(UnsafeCell<Blocks>);

#[global_allocator]
static HEAP: Heap = {
    let mut source = Dlmalloc::new();
    assert!(source.set_granularity(STEP_BYTES));
    let none = Spares { count: 0, blocks: [null_mut(); SPARES_OF_A_KIND] };
    Heap(UnsafeCell::new(Blocks { source, spares: [[none; 2]; MOST_UNITS + 1] }))
};

/// The size and alignment that a block really has. They are alike for all blocks that share their spares.
#[inline(always)]
fn actual(size: usize, align: usize) -> (usize, usize) {
    (size.next_multiple_of(UNIT_BYTES), align.max(UNIT_BYTES / 2))
}

impl Blocks {
    #[inline(always)]
    fn spares(&mut self, size: usize, align: usize) -> Option<&mut Spares> {
        self.spares.get_mut(size / UNIT_BYTES)?.get_mut(align / UNIT_BYTES)
    }
}

// SAFETY: the module is built without atomics, so only one thread can see its memory.
unsafe impl Sync for Heap {}

// SAFETY: dlmalloc has the same contract, and never calls back, so each call has the cell to itself. It is always told a
// block's actual layout, and a spare is handed out once, for the actual layout that it was made with.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let ((size, align), heap) = (actual(layout.size(), layout.align()), unsafe { &mut *self.0.get() });
        match heap.spares(size, align) {
            Some(spares) if spares.count > 0 => {
                spares.count -= 1;
                spares.blocks[spares.count]
            }
            _ => unsafe { heap.source.malloc(size, align) },
        }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        let (size, align) = actual(layout.size(), layout.align());
        unsafe { (*self.0.get()).source.calloc(size, align) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, wanted: usize) -> *mut u8 {
        let [(size, align), (new_size, _)] = [actual(layout.size(), layout.align()), actual(wanted, layout.align())];
        if new_size > MOST_UNITS * UNIT_BYTES {
            return unsafe { (*self.0.get()).source.realloc(block, size, align, new_size) };
        } else if new_size == size {
            return block;
        }
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(wanted, align));
            if !moved.is_null() {
                copy_nonoverlapping(block, moved, layout.size().min(wanted));
                self.dealloc(block, layout);
            }
            moved
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let ((size, align), heap) = (actual(layout.size(), layout.align()), unsafe { &mut *self.0.get() });
        match heap.spares(size, align) {
            Some(spares) if spares.count < SPARES_OF_A_KIND => {
                spares.blocks[spares.count] = block;
                spares.count += 1;
            }
            _ => unsafe { heap.source.free(block, size, align) },
        }
    }
}
