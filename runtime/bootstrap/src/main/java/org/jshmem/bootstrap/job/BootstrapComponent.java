package org.jshmem.bootstrap.job;

import java.util.List;
import org.jshmem.mca.Component;
import org.jshmem.mca.Settings;

/** One way of joining a job. It declines when this JVM was not started its way. */
public interface BootstrapComponent extends Component {
    /** Joins, and returns the PEs that live in this JVM. */
    List<Job> join(Settings settings);
}
