<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>pintail</groupId>
    <artifactId>pintail</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>webserver</artifactId>
  <description>The REST routes</description>

  <dependencies>
    <dependency>
      <groupId>pintail</groupId>
      <artifactId>services-manager</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-webmvc</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-security</artifactId>
    </dependency>
  </dependencies>
</project>
