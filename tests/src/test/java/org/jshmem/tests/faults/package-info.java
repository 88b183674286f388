/** Jobs that throw, stall or are killed: how they end, what they report, and what they leave behind. */
package org.jshmem.tests.faults;
