package org.jshmem.monitoring;

import org.jshmem.topology.SystemFiles;

/** Finds a host's RDMA devices in sysfs, where Linux lists InfiniBand, RoCE, iWARP and EFA alike. */
final class RdmaDevices {
    private static final String DEVICES = "/sys/class/infiniband";

    private RdmaDevices() {}

    /** The first device that has an active port, or nothing. A port's state reads "4: ACTIVE" then. */
    static String firstActive(SystemFiles files) {
        for (String device : files.names(DEVICES)) {
            String ports = DEVICES + "/" + device + "/ports";
            for (String port : files.names(ports)) {
                if (files.text(ports + "/" + port + "/state").endsWith(": ACTIVE")) {
                    return device;
                }
            }
        }
        return "";
    }
}
