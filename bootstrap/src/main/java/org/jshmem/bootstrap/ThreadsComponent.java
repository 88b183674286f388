package org.jshmem.bootstrap;

import java.util.List;
import org.jshmem.mca.Settings;

/** PEs as threads of this JVM: what happens when no launcher is found. */
public final class ThreadsComponent implements BootstrapComponent {
    public ThreadsComponent() {}

    @Override
    public String name() {
        return "threads";
    }

    @Override
    public int priority(Settings settings) {
        return 0;
    }

    @Override
    public List<Job> join(Settings settings) {
        return ThreadJobs.create(settings.get(BootstrapSettings.PES));
    }
}
