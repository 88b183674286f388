package org.jshmem.launcher.node;

/** The launcher's background threads. They block in pipes, so they are platform threads. */
public final class BackgroundThreads {
    /** Work that waits. */
    @FunctionalInterface
    public interface BackgroundWork {
        void run() throws InterruptedException;
    }

    private BackgroundThreads() {}

    /** Starts a daemon thread, which an interrupt ends. */
    public static Thread start(String name, BackgroundWork task) {
        return Thread.ofPlatform().name(name).daemon().start(() -> {
            try {
                task.run();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
    }
}
