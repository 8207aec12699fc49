/** DUCC's classes for UIMA jobs, under DUCC's names, so that users' compiled code links. */
package org.apache.uima.ducc;
