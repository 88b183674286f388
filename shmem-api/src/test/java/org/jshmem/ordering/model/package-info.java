/**
 * A model of memory that reorders as much as acquire and release allow, and a checker that tries every execution of a
 * few actors in it. The actors run the product's own classes, whose accesses to the symmetric heap are redirected here.
 */
package org.jshmem.ordering.model;
