<configuration>
  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %-5level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="pintail" level="INFO"/>
  <!-- Each job process that is killed would otherwise leave a warning about its connection. -->
  <logger name="org.apache.activemq.broker.TransportConnection.Transport" level="ERROR"/>
  <logger name="org.flywaydb" level="ERROR"/>
  <logger name="org.springframework.web.servlet.PageNotFound" level="ERROR"/>
  <root level="WARN">
    <appender-ref ref="out"/>
  </root>
</configuration>
