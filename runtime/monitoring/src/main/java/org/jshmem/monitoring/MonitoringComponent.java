package org.jshmem.monitoring;

import java.util.List;
import org.jshmem.mca.Settings;
import org.jshmem.spml.Interposer;
import org.jshmem.spml.PeEnvironment;

/** Outranks every transport when monitoring is on, and declines when it is off. */
public final class MonitoringComponent implements Interposer {
    public MonitoringComponent() {}

    @Override
    public String name() {
        return "monitoring";
    }

    @Override
    public int priority(Settings settings) {
        boolean enabled = settings.isSet(MonitoringSettings.ENABLE)
                ? settings.get(MonitoringSettings.ENABLE)
                : !settings.get(MonitoringSettings.FILENAME).isEmpty()
                        || settings.get(MonitoringSettings.TRACE)
                        || settings.get(MonitoringSettings.OUTPUT) != MonitoringSettings.OutputMode.NONE;
        return enabled ? Integer.MAX_VALUE : -1;
    }

    @Override
    public OpenInterposer open(PeEnvironment me, List<String> transports) {
        return TrafficRecorder.open(me, transports);
    }
}
