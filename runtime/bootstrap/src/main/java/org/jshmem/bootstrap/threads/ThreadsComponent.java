package org.jshmem.bootstrap.threads;

import java.util.List;
import org.jshmem.bootstrap.job.BootstrapComponent;
import org.jshmem.bootstrap.job.BootstrapSettings;
import org.jshmem.bootstrap.job.Job;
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
        return ThreadJobState.create(settings.get(BootstrapSettings.PES));
    }
}
