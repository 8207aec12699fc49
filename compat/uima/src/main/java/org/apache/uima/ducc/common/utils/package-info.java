/** DUCC's logger, which pingers use. */
package org.apache.uima.ducc.common.utils;
