package org.apache.uima.ducc;

import org.apache.uima.cas.FeatureStructure;

/** The accessors of {@code Workitem}, which has one class for UIMA 2 and another for UIMA 3. */
public interface WorkitemFeatures extends FeatureStructure {
    default boolean getSendToLast() {
        return getBooleanValue(getType().getFeatureByBaseName("sendToLast"));
    }

    default void setSendToLast(boolean value) {
        setBooleanValue(getType().getFeatureByBaseName("sendToLast"), value);
    }

    default boolean getSendToAll() {
        return getBooleanValue(getType().getFeatureByBaseName("sendToAll"));
    }

    default void setSendToAll(boolean value) {
        setBooleanValue(getType().getFeatureByBaseName("sendToAll"), value);
    }

    default boolean getLastBlock() {
        return getBooleanValue(getType().getFeatureByBaseName("lastBlock"));
    }

    default void setLastBlock(boolean value) {
        setBooleanValue(getType().getFeatureByBaseName("lastBlock"), value);
    }

    default String getInputspec() {
        return getStringValue(getType().getFeatureByBaseName("inputspec"));
    }

    default void setInputspec(String value) {
        setStringValue(getType().getFeatureByBaseName("inputspec"), value);
    }

    default String getOutputspec() {
        return getStringValue(getType().getFeatureByBaseName("outputspec"));
    }

    default void setOutputspec(String value) {
        setStringValue(getType().getFeatureByBaseName("outputspec"), value);
    }

    default String getEncoding() {
        return getStringValue(getType().getFeatureByBaseName("encoding"));
    }

    default void setEncoding(String value) {
        setStringValue(getType().getFeatureByBaseName("encoding"), value);
    }

    default String getLanguage() {
        return getStringValue(getType().getFeatureByBaseName("language"));
    }

    default void setLanguage(String value) {
        setStringValue(getType().getFeatureByBaseName("language"), value);
    }

    default int getBytelength() {
        return getIntValue(getType().getFeatureByBaseName("bytelength"));
    }

    default void setBytelength(int value) {
        setIntValue(getType().getFeatureByBaseName("bytelength"), value);
    }

    default int getBlockindex() {
        return getIntValue(getType().getFeatureByBaseName("blockindex"));
    }

    default void setBlockindex(int value) {
        setIntValue(getType().getFeatureByBaseName("blockindex"), value);
    }

    default int getBlocksize() {
        return getIntValue(getType().getFeatureByBaseName("blocksize"));
    }

    default void setBlocksize(int value) {
        setIntValue(getType().getFeatureByBaseName("blocksize"), value);
    }
}
