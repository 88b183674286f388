package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.jshmem.Shmem;
import org.jshmem.junit.ShmemTest;

class HistogramTest {
    @ShmemTest(pes = 3)
    void everyBinGetsItsShare(Shmem shmem) {
        assertEquals(30, Histogram.count(shmem, 30));
    }
}
