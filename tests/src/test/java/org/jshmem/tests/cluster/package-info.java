/** Jobs on several hosts, which are Linux namespaces: ssh, Slurm, other starters, networks and lost hosts. */
package org.jshmem.tests.cluster;
