package org.jshmem.tests.grids;

import org.jshmem.CollectiveMismatchException;
import org.jshmem.Shmem;
import org.jshmem.Team;
import org.jshmem.data.DoubleGrid;

/** PE 0 exchanges the halos of a grid on a second team. The argument says what PE 1 does instead, or first. */
final class GridWaitProgram {
    private GridWaitProgram() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            Team second = shmem.world().split(0, shmem.myPe());
            DoubleGrid onSecond = DoubleGrid.builder(second, 8, 8).build();
            DoubleGrid onWorld = DoubleGrid.builder(shmem, 6, 6).build();
            try {
                switch (shmem.myPe() == 0 ? "nothing" : args[0]) {
                    case "finish" -> {
                        return;
                    }
                    case "exchange" -> onWorld.exchangeHalos();
                    case "sleep" -> Thread.sleep(3000);
                    default -> {}
                }
                onSecond.exchangeHalos();
            } catch (CollectiveMismatchException e) {
                IO.println(e.getMessage());
                shmem.globalExit(3);
            }
        });
    }
}
